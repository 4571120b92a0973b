#include "core/json.h"

namespace stepbench {

void to_json(Json& json, const Value& value) {
  std::visit([&](const auto& data) { json = data; }, value.data);
}

void from_json(const Json& json, Value& value) {
  if (json.is_boolean()) {
    value.data = json.get<bool>();
  } else if (json.is_number_integer()) {
    value.data = json.get<std::int64_t>();
  } else if (json.is_number()) {
    value.data = json.get<double>();
  } else if (json.is_array()) {
    value.data = json.get<Value::List>();
  } else {
    value.data = json.get<std::string>();
  }
}

Json ConditionToJson(const Condition& condition) {
  Json json = Json::object();
  for (const auto& [key, value] : condition) {
    json[key] = value;
  }
  return json;
}

Condition ConditionFromJson(const Json& json) {
  Condition condition;
  for (const auto& [key, value] : json.items()) {
    condition.emplace_back(key, value.get<Value>());
  }
  return condition;
}

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

void WriteJson(const std::filesystem::path& path, const Json& json, int indent) {
  WriteFile(path, JsonText(json, indent) + "\n");
}

void CheckFormat(const Json& json, int newest, const std::filesystem::path& path) {
  if (const int format = json.at("format"); format > newest) {
    throw InputError("{} has format {}, but this stepbench reads up to {}. Upgrade stepbench.",
                     path.string(), format, newest);
  }
}

}  // namespace stepbench
