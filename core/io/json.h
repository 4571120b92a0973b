#pragma once

// For source files only: public headers keep JSON out of sight.

#include <cmath>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "core/config/value.h"
#include "core/error.h"
#include "core/os/files.h"
#include "core/task.h"

// An absent value is null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::ordered_json& json, const std::optional<T>& value) {
    json = value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
  }
  static void from_json(const nlohmann::ordered_json& json, std::optional<T>& value) {
    value = json.is_null() ? std::nullopt : std::optional(json.get<T>());
  }
};

template <>
struct nlohmann::adl_serializer<stepbench::LongDrive> {
  static void to_json(auto& json, stepbench::LongDrive drive) { json = drive.stop_spacing_m; }
  static void from_json(const auto& json, stepbench::LongDrive& drive) {
    json.get_to(drive.stop_spacing_m);
  }
};

// Left to itself, the library casts any number to an integer, whether or not it fits.
template <typename T>
  requires std::same_as<T, int> || std::same_as<T, std::uint32_t>
struct nlohmann::adl_serializer<T> {
  static void to_json(auto& json, T value) { json = std::int64_t{value}; }
  static void from_json(const auto& json, T& value) {
    using Limits = std::numeric_limits<T>;
    const auto number = json.template get<double>();
    if (number < Limits::min() || number > Limits::max() || number != std::floor(number)) {
      throw nlohmann::json::out_of_range::create(
          406,
          fmt::format("{} is not a whole number from {} to {}", number, Limits::min(),
                      Limits::max()),
          nullptr);
    }
    value = static_cast<T>(number);
  }
};

namespace stepbench {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Value& value);
void from_json(const Json& json, Value& value);

[[nodiscard]] Json ConditionToJson(const Condition& condition);
[[nodiscard]] Condition ConditionFromJson(const Json& json);

// Compact when `indent` is negative. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string JsonText(const Json& json, int indent = -1);

void WriteJson(const std::filesystem::path& path, const Json& json, int indent = 1);

// Both throw Json::exception, also for nesting so deep that it could overflow the stack.
[[nodiscard]] Json ParseJson(std::string_view text);
[[nodiscard]] Json ParseCbor(std::string_view bytes);

// Returns what `read` makes of a JSON file. Whatever is missing or malformed is blamed on the file.
template <typename Read>
auto ReadJson(const std::filesystem::path& path, const Read& read) {
  try {
    return read(ParseJson(ReadFile(path)));
  } catch (const Json::exception& error) {
    throw InputError("{} is damaged or of another kind: {}. Mend it or make it again.",
                     path.string(), error.what());
  }
}

// Refuses a file whose "format" is newer than this program knows.
void CheckFormat(const Json& json, int newest, const std::filesystem::path& path);

}  // namespace stepbench
