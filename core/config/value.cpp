#include "core/config/value.h"

#include <fmt/format.h>

#include "core/io/json.h"

namespace stepbench {

std::optional<double> Value::Number() const {
  if (const auto* integer = As<std::int64_t>()) {
    return static_cast<double>(*integer);
  }
  const auto* real = As<double>();
  return real != nullptr ? std::optional(*real) : std::nullopt;
}

std::string Value::Toml() const {
  if (const auto* list = As<List>()) {
    std::vector<std::string> items(list->size());
    std::ranges::transform(*list, items.begin(), &Value::Toml);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (const auto* real = As<double>()) {
    return fmt::to_string(*real);
  }
  // JSON's booleans, integers and strings are also TOML's, but that TOML forbids a bare DEL.
  std::string toml;
  for (const char letter : JsonText(Json(*this))) {
    toml += letter == '\x7f' ? R"(\u007f)" : std::string(1, letter);
  }
  return toml;
}

std::string Value::Text() const { return As<std::string>() ? *As<std::string>() : Toml(); }

bool Value::operator==(const Value& other) const {
  return Number() ? Number() == other.Number() : data == other.data;
}

std::string ConditionText(const Condition& condition) {
  std::vector<std::string> parts;
  parts.reserve(condition.size());
  for (const auto& [key, value] : condition) {
    parts.push_back(fmt::format("{} = {}", key, value.Text()));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace stepbench
