#include "bench/run/slurm_client.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <regex>
#include <string_view>

#include <unistd.h>

#include "core/error.h"
#include "core/os/subprocess.h"

namespace stepbench {
namespace {

constexpr int kDefaultMaxArraySize = 1001;

}  // namespace

SlurmAnswer AskSlurm(const std::vector<std::string>& command) {
  Subprocess child({.command = command});
  SlurmAnswer answer;
  const Deadline deadline(kSlurmPatienceS);
  try {
    while (true) {
      answer.lines.push_back(child.ReadLine(deadline));
    }
  } catch (const SubprocessError& end) {
    answer.fine = std::string_view(end.what()) == "exited with status 0";
    answer.complaint = fmt::format("{} {}: {}", command.front(), end.what(), child.error_tail());
    std::ranges::replace(answer.complaint, '\n', ' ');
  }
  return answer;
}

// As for sbatch, an option overrides the environment, and a later one an earlier.
SlurmClient::SlurmClient(const std::vector<std::string>& sbatch_options) {
  for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') {
      clusters_ = value;
    }
  }
  static const std::regex option(R"( (?:-M *|--clusters?[= ])(\S+))");
  const std::string all = fmt::format(" {}", fmt::join(sbatch_options, " "));
  for (auto match = std::sregex_iterator(all.begin(), all.end(), option);
       match != std::sregex_iterator(); ++match) {
    clusters_ = match->str(1);
  }
}

std::vector<std::string> SlurmClient::Command(const std::string& program,
                                              const std::vector<std::string>& arguments) const {
  std::vector<std::string> command;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_")) {
      command.insert(command.end(), {"env", "-u", name});
    }
  }
  command.push_back(program);
  if (!clusters_.empty()) {
    command.push_back("--clusters=" + clusters_);
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

int SlurmClient::MaxArraySize() const {
  static const std::regex setting(R"(MaxArraySize *= *(\d{1,9}) *)");
  if (FindProgram("scontrol")) {
    for (const std::string& line : AskSlurm(Command("scontrol", {"show", "config"})).lines) {
      if (std::smatch match; std::regex_match(line, match, setting)) {
        return std::stoi(match.str(1));
      }
    }
  }
  return kDefaultMaxArraySize;
}

void SlurmClient::RequireArrayOf(int jobs) const {
  if (const int most = MaxArraySize(); jobs > most) {
    throw InputError(
        "--slurm is {}, but a job array holds at most {} jobs here (Slurm's MaxArraySize). Ask for "
        "fewer shards, with more processors each.",
        jobs, most);
  }
  for (const char* program : {"sbatch", "squeue", "scancel"}) {
    if (!FindProgram(program)) {
      throw InputError(
          "--slurm needs {}, which is not on PATH. Run this on a cluster's login node, or use "
          "--shard I/N.",
          program);
    }
  }
}

}  // namespace stepbench
