#pragma once

// For source files only: public headers keep JSON out of sight.

#include <filesystem>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/files.h"
#include "core/value.h"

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

namespace stepbench {

using Json = nlohmann::ordered_json;

void to_json(Json& json, const Value& value);
void from_json(const Json& json, Value& value);

[[nodiscard]] Json ConditionToJson(const Condition& condition);
[[nodiscard]] Condition ConditionFromJson(const Json& json);

// Compact when `indent` is negative. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string JsonText(const Json& json, int indent = -1);

void WriteJson(const std::filesystem::path& path, const Json& json, int indent = 1);

// Returns what `read` makes of a JSON file. Whatever is missing or malformed is blamed on the file.
template <typename Read>
auto ReadJson(const std::filesystem::path& path, const Read& read) {
  try {
    return read(Json::parse(ReadFile(path)));
  } catch (const Json::exception& error) {
    throw InputError("{} is damaged or of another kind: {}. Mend it or make it again.",
                     path.string(), error.what());
  }
}

// Refuses a file whose "format" is newer than this program knows.
void CheckFormat(const Json& json, int newest, const std::filesystem::path& path);

}  // namespace stepbench
