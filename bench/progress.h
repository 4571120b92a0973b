#pragma once

#include <mutex>
#include <string>

#include "bench/observer.h"
#include "core/os/stopwatch.h"

namespace stepbench {

// Counts pieces of work, and tells an observer.
class Progress {
 public:
  Progress(Observer& observer, std::string label, std::size_t total)
      : observer_(observer), label_(std::move(label)), total_(total) {}

  // Any thread may call this.
  void Advance(const std::string& note = "") {
    const std::scoped_lock lock(mutex_);
    observer_.Advanced({label_, ++done_, total_, stopwatch_.Seconds(), note});
  }

 private:
  Observer& observer_;
  std::string label_;
  std::size_t total_;
  std::size_t done_ = 0;
  Stopwatch stopwatch_;
  std::mutex mutex_;
};

}  // namespace stepbench
