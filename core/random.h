#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace stepbench {

// What random numbers are for. No seed of one use gives the streams of another.
enum class Use : std::uint8_t { kEvaluation, kTraining, kTuning };

// A random stream named by a path such as (seed, trial, "camera noise", frame). What it gives
// depends on that path alone: not on threads, on other streams or on the standard library.
class Random {
 public:
  explicit Random(std::uint64_t seed, Use use = Use::kEvaluation);

  // An independent stream, the same however much has been drawn from this one.
  [[nodiscard]] Random Fork(std::uint64_t index) const;
  [[nodiscard]] Random Fork(std::string_view purpose) const;

  std::uint64_t Bits();
  double Uniform(double low = 0, double high = 1);
  double Spread(double limit) { return Uniform(-limit, limit); }
  double Normal();
  int Below(int count) { return static_cast<int>(Uniform() * count); }
  bool Chance(double probability) { return Uniform() < probability; }
  double Sign() { return Chance(0.5) ? 1 : -1; }

  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }

 private:
  std::uint64_t key_;  // The top two bits hold the use, and forks inherit them.
  std::uint64_t drawn_ = 0;
};

}  // namespace stepbench
