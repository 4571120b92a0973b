#pragma once

#include <chrono>
#include <optional>

namespace stepbench {

// Measures the time for which this process has been awake. It stands still while the process is
// suspended, by Ctrl-Z, SIGSTOP, a scheduler or a paused container, but for the first 0.12 s.
class Stopwatch {
 public:
  Stopwatch();

  [[nodiscard]] double Seconds() const;

  // For timing a call. None if the process was suspended, since nobody knows just when that began.
  [[nodiscard]] std::optional<double> UnbrokenMs() const;

 private:
  std::chrono::steady_clock::time_point start_;
  std::chrono::steady_clock::duration slept_before_{};
};

}  // namespace stepbench
