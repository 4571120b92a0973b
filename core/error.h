#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace stepbench {

// Something that the user can mend. The message names the place, the value, the rule and the
// remedy; the program prints it and exits with status 2.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

inline void RequireWithin(std::string_view name, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    throw InputError("{} is {}, but must be from {} to {}.", name, value, low, high);
  }
}

}  // namespace stepbench
