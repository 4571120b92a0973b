#pragma once

#include <chrono>
#include <mutex>
#include <ostream>
#include <string>

namespace stepbench {

// Where a command talks: results to `out`, progress and errors to `err`.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

// A bar with the time left on a terminal; elsewhere, a plain line for each tenth of the work.
class Progress {
 public:
  Progress(const Console& console, std::string label, std::size_t total);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Any thread may call this. `note` is shown after the count.
  void Advance(const std::string& note = "");

 private:
  Console console_;
  std::string label_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
};

}  // namespace stepbench
