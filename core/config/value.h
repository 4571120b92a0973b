#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace stepbench {

// The value of a setting, as TOML can write it.
struct Value {
  using List = std::vector<Value>;
  std::variant<bool, std::int64_t, double, std::string, List> data;

  template <typename T>
  [[nodiscard]] const T* As() const {
    return std::get_if<T>(&data);
  }

  // The value of an integer or a real number.
  [[nodiscard]] std::optional<double> Number() const;

  // In TOML's syntax, with the shortest digits that read back as the same number.
  [[nodiscard]] std::string Toml() const;

  // As `Toml`, but a string has no quotes.
  [[nodiscard]] std::string Text() const;

  // 1 and 1.0 are equal.
  bool operator==(const Value& other) const;
};

// One point of a sweep: a value for each axis, in the order of the suite.
using Condition = std::vector<std::pair<std::string, Value>>;

// The axis along which results are reported.
inline constexpr std::string_view kHeightKey = "scene.height_m";

// "scene.height_m = 0.02, rig.depth = ideal"
[[nodiscard]] std::string ConditionText(const Condition& condition);

}  // namespace stepbench
