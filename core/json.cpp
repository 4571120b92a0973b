#include "core/json.h"

namespace stepbench {
namespace {

// Follows a parse without building anything. Syntax errors are left to the parse that builds.
class NestingCheck final : public Json::json_sax_t {
 public:
  bool start_object(std::size_t /*size*/) override { return Descend(1); }
  bool start_array(std::size_t /*size*/) override { return Descend(1); }
  bool end_object() override { return Descend(-1); }
  bool end_array() override { return Descend(-1); }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(std::int64_t /*value*/) override { return true; }
  bool number_unsigned(std::uint64_t /*value*/) override { return true; }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool key(std::string& /*name*/) override { return true; }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  bool Descend(int levels) {
    constexpr int kDeepest = 32;
    depth_ += levels;
    if (depth_ > kDeepest) {
      throw Json::out_of_range::create(408, "it is nested too deeply", nullptr);
    }
    return true;
  }

  int depth_ = 0;
};

void RefuseDeepNesting(std::string_view bytes, Json::input_format_t format) {
  NestingCheck check;
  Json::sax_parse(bytes, &check, format);
}

}  // namespace

Json ParseJson(std::string_view text) {
  RefuseDeepNesting(text, Json::input_format_t::json);
  return Json::parse(text);
}

Json ParseCbor(std::string_view bytes) {
  RefuseDeepNesting(bytes, Json::input_format_t::cbor);
  return Json::from_cbor(bytes);
}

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
