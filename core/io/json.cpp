#include "core/io/json.h"

#include <utility>
#include <vector>

namespace stepbench {
namespace {

// Builds what the library's own parser would, but limits the depth and makes each list and object
// at its final size: an ordered object that grows copies all that its members hold.
class JsonBuilder {
 public:
  // The library calls these by name.
  // NOLINTBEGIN(readability-identifier-naming)
  bool null() { return Add(nullptr); }
  bool boolean(bool value) { return Add(value); }
  bool number_integer(std::int64_t value) { return Add(value); }
  bool number_unsigned(std::uint64_t value) { return Add(value); }
  bool number_float(double value, const std::string& /*text*/) { return Add(value); }
  bool string(const std::string& value) { return Add(value); }
  bool binary(Json::binary_t& value) { return Add(std::move(value)); }
  bool start_object(std::size_t /*size*/) { return Open(); }
  bool start_array(std::size_t /*size*/) { return Open(); }

  bool key(const std::string& name) {
    keys_.push_back(name);
    return true;
  }

  bool end_object() {
    const auto first = values_.begin() + starts_.back();
    const auto first_key = keys_.end() - (values_.end() - first);
    Json::object_t object;
    object.reserve(values_.end() - first);
    for (auto value = first; value != values_.end(); ++value) {
      object[first_key[value - first]] = std::move(*value);
    }
    keys_.erase(first_key, keys_.end());
    return Close(std::move(object));
  }

  bool end_array() {
    return Close(Json::array_t(std::make_move_iterator(values_.begin() + starts_.back()),
                               std::make_move_iterator(values_.end())));
  }

  static bool parse_error(std::size_t /*at*/, const std::string& /*token*/, auto error) {
    throw std::move(error);
  }
  // NOLINTEND(readability-identifier-naming)

  [[nodiscard]] static Json Parse(std::string_view bytes, Json::input_format_t format) {
    JsonBuilder builder;
    Json::sax_parse(bytes, &builder, format);
    return std::move(builder.values_.front());
  }

 private:
  template <typename T>
  bool Add(T&& value) {
    values_.emplace_back(std::forward<T>(value));
    return true;
  }

  bool Open() {
    if (constexpr std::size_t kDeepest = 32; starts_.size() == kDeepest) {
      throw Json::out_of_range::create(408, "it is nested too deeply", nullptr);
    }
    starts_.push_back(std::ssize(values_));
    return true;
  }

  bool Close(Json whole) {
    values_.resize(starts_.back());
    starts_.pop_back();
    return Add(std::move(whole));
  }

  // Of the lists and objects that are still open, from the outermost in.
  std::vector<Json> values_;
  std::vector<std::string> keys_;
  std::vector<std::ptrdiff_t> starts_;  // In `values_`.
};

}  // namespace

Json ParseJson(std::string_view text) {
  return JsonBuilder::Parse(text, Json::input_format_t::json);
}

Json ParseCbor(std::string_view bytes) {
  return JsonBuilder::Parse(bytes, Json::input_format_t::cbor);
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
