#pragma once

#include <numbers>

namespace stepbench {

inline constexpr double kPi = std::numbers::pi;

[[nodiscard]] constexpr double Radians(double degrees) { return degrees * kPi / 180; }
[[nodiscard]] constexpr double Degrees(double radians) { return radians * 180 / kPi; }

template <typename T>
[[nodiscard]] constexpr T Square(T value) {
  return value * value;
}

}  // namespace stepbench
