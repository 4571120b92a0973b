#include "core/random.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {
namespace {

constexpr int kUseShift = 62;
constexpr std::uint64_t kUseMask = std::uint64_t{3} << kUseShift;

// SplitMix64's output function, a bijection.
constexpr std::uint64_t Mix(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

}  // namespace

Random::Random(std::uint64_t seed, Use use)
    : key_((Mix(seed) & ~kUseMask) | (static_cast<std::uint64_t>(use) << kUseShift)) {}

Random Random::Fork(std::uint64_t index) const {
  Random fork = *this;
  fork.key_ = (Mix(Mix(key_) + Mix(index)) & ~kUseMask) | (key_ & kUseMask);
  fork.drawn_ = 0;
  return fork;
}

Random Random::Fork(std::string_view purpose) const {
  std::uint64_t hash = purpose.size();
  for (const char letter : purpose) {
    hash = Mix(hash ^ static_cast<unsigned char>(letter));
  }
  return Fork(hash);
}

std::uint64_t Random::Bits() { return Mix(key_ ^ Mix(drawn_++)); }

double Random::Uniform(double low, double high) {
  return low + (high - low) * static_cast<double>(Bits() >> 11) * 0x1p-53;
}

double Random::Normal() {
  const double radius = std::sqrt(-2 * std::log(1 - Uniform()));  // Box and Muller
  return radius * std::cos(Uniform(0, 2 * kPi));
}

}  // namespace stepbench
