#include "core/os/stopwatch.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <tuple>
#include <utility>

#include <pthread.h>

namespace stepbench {
namespace {

// SIGSTOP cannot be caught, and a frozen container gets no signal at all. So a thread looks at the
// clock at short intervals, and a long gap between two looks means that the process did not run.
class SleepWatch {
 public:
  using Clock = std::chrono::steady_clock;

  // The time now, and how long the process has been suspended in all.
  static std::pair<Clock::time_point, Clock::duration> Look() { return Get().Update(); }

 private:
  static constexpr std::chrono::milliseconds kInterval{15};
  // With the interval, longer than a container's CPU quota can hold a thread back.
  static constexpr std::chrono::milliseconds kLongestGap{120};

  static SleepWatch& Get() {
    static auto* const watch = new SleepWatch;  // Never destroyed, as its thread never ends.
    return *watch;
  }

  // A forked child has no thread but its own, and must not find the mutex held.
  SleepWatch() {
    pthread_atfork([] { Get().mutex_.lock(); }, [] { Get().mutex_.unlock(); },
                   [] {
                     Get().has_thread_ = false;
                     Get().mutex_.unlock();
                   });
  }

  std::pair<Clock::time_point, Clock::duration> Update() {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(has_thread_, true)) {
      std::thread([this] {
        while (true) {
          std::this_thread::sleep_for(kInterval);
          std::ignore = Update();
        }
      }).detach();
    }
    const Clock::time_point now = Clock::now();
    slept_ += std::max<Clock::duration>(now - std::exchange(last_, now) - kLongestGap, {});
    return {now, slept_};
  }

  std::mutex mutex_;
  bool has_thread_ = false;
  Clock::time_point last_ = Clock::now();
  Clock::duration slept_{};
};

}  // namespace

Stopwatch::Stopwatch() { std::tie(start_, slept_before_) = SleepWatch::Look(); }

double Stopwatch::Seconds() const {
  const auto [now, slept] = SleepWatch::Look();
  return std::chrono::duration<double>(now - start_ - (slept - slept_before_)).count();
}

std::optional<double> Stopwatch::UnbrokenMs() const {
  const auto [now, slept] = SleepWatch::Look();
  const std::chrono::duration<double, std::milli> time = now - start_;
  return slept == slept_before_ ? std::optional(time.count()) : std::nullopt;
}

}  // namespace stepbench
