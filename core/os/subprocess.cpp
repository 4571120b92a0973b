#include "core/os/subprocess.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <random>
#include <sstream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.h"
#include "core/os/exit_guard.h"

namespace stepbench {
namespace {

constexpr std::size_t kErrorTailBytes = 4096;

// A child's pipes may stay open in its own children, so its end is polled for.
constexpr int kExitPollMs = 20;

// However this process ends, the kernel closes its pipes, and `read` returns. No signal handler
// could do as much, and PR_SET_PDEATHSIG reaches no grandchild.
constexpr const char* kGuardScript =
    R"(trap '' HUP INT TERM; read -r _; [ -z "$1" ] || rm -rf -- "$1"; kill -s KILL 0)";

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> EnvironmentWith(const std::vector<std::string>& overrides) {
  std::vector<std::string> all = overrides;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    const auto names_it = [&](std::string_view own) {
      return own.substr(0, own.find('=')) == name;
    };
    if (std::ranges::none_of(overrides, names_it)) {
      all.emplace_back(*entry);
    }
  }
  return all;
}

// `streams` become the standard input, output and error. Group 0 is a new one.
pid_t Spawn(std::vector<std::string> command, std::vector<std::string> environment,
            const std::array<int, 3>& streams, pid_t group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; target < 3; ++target) {
    posix_spawn_file_actions_adddup2(&actions, streams[target], target);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, group);
  pid_t id = 0;
  const int error =
      posix_spawnp(&id, command.at(0).c_str(), &actions, &attributes,
                   NullTerminated(command).data(), NullTerminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError("cannot start {}: {}. Check that it names an executable file.", command[0],
                     std::strerror(error));
  }
  return id;
}

}  // namespace

ExitGuard::ExitGuard(const std::string& script, const std::vector<std::string>& arguments) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  }
  std::vector<std::string> command = {
      "/bin/sh", "-c",
      fmt::format("trap '' HUP INT TERM; read -r _; {0} || {{ sleep 0.2; {0}; }}", script),
      "stepbench-guard"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  shell_ = Spawn(command, EnvironmentWith({}), {ends[0], nowhere, nowhere}, 0);
  close(nowhere);
  close(ends[0]);
  lifeline_ = ends[1];
}

ExitGuard::~ExitGuard() {
  close(lifeline_);
  while (waitpid(shell_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

std::string UniqueToken() {
  std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device());
}

std::optional<std::filesystem::path> FindProgram(const std::string& name) {
  const auto runs = [](const std::filesystem::path& file) {
    return access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file);
  };
  if (name.find('/') != std::string::npos) {
    return runs(name) ? std::optional(std::filesystem::absolute(name)) : std::nullopt;
  }
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const auto file = std::filesystem::path(folder) / name; runs(file)) {
      return std::filesystem::absolute(file);
    }
  }
  return std::nullopt;
}

void Subprocess::Descriptor::Close() {
  if (number_ >= 0) {
    close(std::exchange(number_, -1));
  }
}

bool Subprocess::Descriptor::ReadInto(std::string& text) {
  std::array<char, 1 << 16> buffer;  // All that a pipe holds.
  const ssize_t count = number_ < 0 ? 0 : read(number_, buffer.data(), buffer.size());
  if (count == 0) {
    Close();
  }
  text.append(buffer.data(), std::max<ssize_t>(count, 0));
  return count > 0;
}

Subprocess::Pipe Subprocess::Pipe::Open() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a pipe");
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Subprocess::Group::~Group() {
  for (const pid_t id : {child, guard}) {
    if (id > 0) {
      kill(-guard, SIGKILL);
      kill(-id, SIGKILL);  // The child may have started a group of its own.
      while (waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
  }
}

Subprocess::Subprocess(const SubprocessOptions& options) : longest_line_(options.longest_line) {
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  group_.guard =
      Spawn({"/bin/sh", "-c", kGuardScript, "stepbench-guard", options.scratch},
            EnvironmentWith({}), {lifeline_.read.number(), nowhere.number(), nowhere.number()}, 0);
  group_.child =
      Spawn(options.command, EnvironmentWith(options.environment),
            {input_.read.number(), output_.write.number(), errors_.write.number()}, group_.guard);
  for (Descriptor* theirs : {&lifeline_.read, &output_.write, &errors_.write}) {
    theirs->Close();
  }
  for (const Descriptor* ours : {&input_.write, &output_.read, &errors_.read}) {
    fcntl(ours->number(), F_SETFL, O_NONBLOCK);
  }
}

void Subprocess::Write(std::string_view bytes, const Deadline& deadline) {
  while (true) {
    const ssize_t count = write(input_.write.number(), bytes.data(), bytes.size());
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
    if (bytes.empty()) {
      return;
    }
    Pump(deadline, /*writing=*/true);
  }
}

std::string Subprocess::ReadLine(const Deadline& deadline) {
  for (std::size_t searched = 0;;) {
    const std::size_t end = unread_.find('\n', std::exchange(searched, unread_.size()));
    if (std::min(end, unread_.size()) > longest_line_) {
      throw SubprocessError(fmt::format("wrote a line of more than {} bytes", longest_line_));
    }
    if (end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    Pump(deadline, /*writing=*/false);
  }
}

bool Subprocess::Waiting() {
  if (unread_.empty()) {
    output_.read.ReadInto(unread_);
  }
  return unread_.empty() && !ExitStatus();
}

void Subprocess::Pump(const Deadline& deadline, bool writing) {
  // Asked before reading, so that all that a child wrote before it ended is collected.
  const std::optional<std::string> status = ExitStatus();
  const bool has_room = unread_.size() <= longest_line_;
  std::array<pollfd, 3> events = {{{has_room ? output_.read.number() : -1, POLLIN},
                                   {errors_.read.number(), POLLIN},
                                   {writing ? input_.write.number() : -1, POLLOUT}}};
  poll(events.data(), events.size(), status ? 0 : kExitPollMs);

  const bool heard = has_room && output_.read.ReadInto(unread_);
  errors_.read.ReadInto(error_tail_);
  error_tail_.erase(0, error_tail_.size() - std::min(error_tail_.size(), kErrorTailBytes));
  std::ranges::replace(error_tail_, '\0', ' ');
  if (status && !heard) {
    throw SubprocessError(*status);
  }
  if (deadline.Passed()) {
    throw SubprocessError(fmt::format("did not {} within {} s",
                                      writing ? "read its input" : "answer", deadline.limit_s()));
  }
}

std::optional<std::string> Subprocess::ExitStatus() const {
  // WNOWAIT keeps the id from being given to another process before the destructor has used it.
  siginfo_t info{};
  if (waitid(P_PID, group_.child, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
    return "ended";
  }
  if (info.si_pid == 0) {
    return std::nullopt;
  }
  return info.si_code == CLD_EXITED ? fmt::format("exited with status {}", info.si_status)
                                    : fmt::format("was killed by signal {} ({})", info.si_status,
                                                  strsignal(info.si_status));
}

}  // namespace stepbench
