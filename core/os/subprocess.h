#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sys/types.h>

#include "core/os/stopwatch.h"

namespace stepbench {

// A child ended, hung or talked without end. The message is a predicate, such as "exited with
// status 3", so that the caller can put its own name for the child in front.
class SubprocessError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A time limit that several calls can share. It starts when it is made, and waits while this
// process is suspended.
class Deadline {
 public:
  explicit Deadline(double limit_s) : limit_s_(limit_s) {}

  [[nodiscard]] double limit_s() const { return limit_s_; }
  [[nodiscard]] bool Passed() const { return stopwatch_.Seconds() > limit_s_; }

 private:
  double limit_s_;
  Stopwatch stopwatch_;
};

struct SubprocessOptions {
  std::vector<std::string> command;      // The program, sought on PATH, and its arguments.
  std::vector<std::string> environment;  // "NAME=value", on top of our own.
  // A temporary folder to remove if this process is killed before it can do so itself.
  std::filesystem::path scratch;
  std::size_t longest_line = 1 << 20;
};

// The executable file that a path, or a bare name on PATH, stands for.
[[nodiscard]] std::optional<std::filesystem::path> FindProgram(const std::string& name);

// A child that is spoken to in lines. It runs in a process group of its own, which is killed when
// the object is destroyed or this process ends, even by SIGKILL. For one thread at a time.
class Subprocess {
 public:
  // Throws InputError if the program cannot be started.
  explicit Subprocess(const SubprocessOptions& options);

  // Both throw SubprocessError if the child ends or the deadline passes before they are done.
  void Write(std::string_view bytes, const Deadline& deadline);
  [[nodiscard]] std::string ReadLine(const Deadline& deadline);  // Without its line end.

  // Whether the child runs and has written nothing that is still to be read. It does not wait.
  [[nodiscard]] bool Waiting();

  // The last few thousand bytes that the child has written to its standard error, with
  // spaces for null bytes.
  [[nodiscard]] const std::string& error_tail() const { return error_tail_; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    ~Descriptor() { Close(); }

    [[nodiscard]] int number() const { return number_; }
    void Close();
    // Appends what can be read at once, closes at the end of the file, and says if there was any.
    bool ReadInto(std::string& text);

   private:
    int number_;
  };

  struct Pipe {
    [[nodiscard]] static Pipe Open();
    Descriptor read;
    Descriptor write;
  };

  struct Group {
    Group() = default;
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group();

    pid_t guard = 0;  // The leader, which kills the group when `lifeline_` closes.
    pid_t child = 0;
  };

  // Waits briefly for the child to write or, if `writing`, to read, and collects its output.
  void Pump(const Deadline& deadline, bool writing);
  // In words, or none while the child runs.
  [[nodiscard]] std::optional<std::string> ExitStatus() const;

  std::size_t longest_line_;
  Pipe lifeline_ = Pipe::Open();
  Pipe input_ = Pipe::Open();  // Its read end stays open here, so writing never raises SIGPIPE.
  Pipe output_ = Pipe::Open();
  Pipe errors_ = Pipe::Open();
  Group group_;
  std::string unread_;
  std::string error_tail_;
};

}  // namespace stepbench
