#include "core/config/options.h"

#include <cassert>
#include <cmath>
#include <numeric>

#include "core/error.h"

namespace stepbench {
namespace {

// Levenshtein's distance.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// How unlike a declared key is to what was typed. A key in the wrong section is a near miss.
std::size_t Unlikeness(std::string_view typed, std::string_view key) {
  const auto last_part = [](std::string_view text) { return text.substr(text.rfind('.') + 1); };
  return std::min(EditDistance(typed, key), 2 + 2 * EditDistance(last_part(typed), last_part(key)));
}

std::string UnitRemedy(std::string_view name, double value, Range range) {
  if (!name.ends_with("_m")) {
    return "Choose a value in that range.";
  }
  for (const auto& [unit, per_metre] : {std::pair("cm", 100), std::pair("mm", 1000)}) {
    if (const double metres = value / per_metre; metres > range.low && metres <= range.high) {
      return fmt::format("Lengths are in metres: write {:g} for {:g} {}.", metres, value, unit);
    }
  }
  return "Lengths are in metres.";
}

std::string RangeRule(Range range) { return fmt::format("{} to {}", range.low, range.high); }

}  // namespace

struct Options::Shared {
  Settings settings;
  std::vector<Declaration> declarations;
};

Options::Options(Settings settings) : shared_(std::make_shared<Shared>()) {
  shared_->settings = std::move(settings);
}

Options Options::Section(std::string_view name) const {
  Options section = *this;
  section.prefix_ = Key(name) + ".";
  return section;
}

void Options::Number(std::string_view name, double& field, Range range, std::string_view help) {
  const Value value = Declare(name, {field}, RangeRule(range), help);
  field = CheckedNumber(name, value, range, /*whole=*/false);
}

void Options::Integer(std::string_view name, int& field, Range range, std::string_view help) {
  const Value value = Declare(name, {std::int64_t{field}}, RangeRule(range), help);
  field = static_cast<int>(CheckedNumber(name, value, range, /*whole=*/true));
  shared_->declarations.back().whole = true;
}

void Options::Seed(std::string_view name, std::uint64_t& field, std::string_view help) {
  const Value value = Declare(name, {static_cast<std::int64_t>(field)}, "0 or more", help);
  const auto* seed = value.As<std::int64_t>();
  if (seed == nullptr || *seed < 0) {
    Refuse(name, "must be a whole number from 0 to 2^63 - 1.");
  }
  field = *seed;
}

void Options::Flag(std::string_view name, bool& field, std::string_view help) {
  const Value value = Declare(name, {field}, "true, false", help);
  if (value.As<bool>() == nullptr) {
    Refuse(name, "must be true or false, without quotes.");
  }
  field = *value.As<bool>();
}

void Options::Text(std::string_view name, std::string& field, std::string_view help) {
  const Value value = Declare(name, {field}, "text", help);
  if (value.As<std::string>() == nullptr) {
    Refuse(name, "must be text. Put it in quotes.");
  }
  field = *value.As<std::string>();
}

void Options::Texts(std::string_view name, std::vector<std::string>& field, std::string_view help) {
  Value::List fallback;
  for (const std::string& text : field) {
    fallback.push_back({text});
  }
  const Value value = Declare(name, {fallback}, "list of names", help);
  const auto* list = value.As<Value::List>();
  if (list == nullptr || !std::ranges::all_of(*list, &Value::As<std::string>)) {
    Refuse(name, R"(must be a list of names. Write it as ["first", "second"].)");
  }
  field.resize(list->size());
  std::ranges::transform(*list, field.begin(), &Value::Text);
}

template <typename T>
void Options::DeclareList(std::string_view name, std::span<T> field, Range range,
                          std::string_view help) {
  using Stored = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
  Value::List fallback;
  for (const T number : field) {
    fallback.push_back({Stored{number}});
  }
  const std::string rule = fmt::format("{} numbers, {}", field.size(), RangeRule(range));
  const Value value = Declare(name, {fallback}, rule, help);
  const auto* list = value.As<Value::List>();
  if (list == nullptr || list->size() != field.size()) {
    Refuse(name, fmt::format("must be a list of {} numbers, such as {}.", field.size(),
                             Value{fallback}.Toml()));
  }
  std::ranges::transform(*list, field.begin(), [&](const Value& item) {
    return static_cast<T>(CheckedNumber(name, item, range, std::is_integral_v<T>));
  });
}

void Options::Numbers(std::string_view name, std::span<double> field, Range range,
                      std::string_view help) {
  DeclareList(name, field, range, help);
}

void Options::Integers(std::string_view name, std::span<int> field, Range range,
                       std::string_view help) {
  DeclareList(name, field, range, help);
}

void Options::Choice(std::string_view name, std::string& field,
                     const std::vector<std::string_view>& choices, std::string_view help) {
  const std::string rule = fmt::to_string(fmt::join(choices, ", "));
  field = Declare(name, {field}, rule, help).Text();
  if (std::ranges::find(choices, field) == choices.end()) {
    Refuse(name, fmt::format("must be one of: {}.", rule));
  }
}

void Options::Any(std::string_view name, Value& field, std::string_view help) {
  field = Declare(name, field, "any value", help);
  shared_->declarations.back().whole = field.As<std::int64_t>() != nullptr;
}

void Options::Path(std::string_view name, std::filesystem::path& field, std::string_view help) {
  std::string text = field;
  Text(name, text, help);
  field = text;
  if (const Setting* given = Peek(name); given && !text.empty()) {
    field = std::filesystem::absolute(given->folder / text).lexically_normal();
    if (!std::filesystem::exists(field)) {
      Refuse(name, fmt::format("{} does not exist. Check the path.", field.string()));
    }
  }
  // A saved suite lives in another folder, so it needs the whole path.
  shared_->declarations.back().value = {field.string()};
  shared_->declarations.back().rule = "path";
}

void Options::Tunable(Range range) { shared_->declarations.back().tuning = range; }

const Value& Options::Declared(std::string_view name) const {
  const auto found = std::ranges::find(declarations(), Key(name), &Declaration::key);
  assert(found != declarations().end());
  return found->value;
}

bool Options::Given(std::string_view name) const { return Peek(name) != nullptr; }

std::vector<std::string> Options::GivenNames() const {
  std::vector<std::string> names;
  for (const Setting& setting : shared_->settings.all()) {
    if (setting.key.starts_with(prefix_)) {
      names.push_back(setting.key.substr(prefix_.size()));
    }
  }
  return names;
}

const Setting* Options::Peek(std::string_view name) const {
  return shared_->settings.Find(Key(name));
}

void Options::Refuse(std::string_view name, std::string_view problem) const {
  if (const Setting* given = Peek(name)) {
    throw InputError("{}: {} is {}, but {}", given->origin, given->key, given->value.Toml(),
                     problem);
  }
  throw InputError("{} has its default value, but {}", Key(name), problem);
}

void Options::RefuseUnknownKeys() const {
  for (const Setting& setting : shared_->settings.all()) {
    if (std::ranges::count(declarations(), setting.key, &Declaration::key) == 0) {
      RefuseUnknownKey(setting);
    }
  }
}

void Options::RefuseUnknownKey(const Setting& setting) const {
  const auto unlikeness = [&](const Declaration& d) { return Unlikeness(setting.key, d.key); };
  const auto nearest = std::ranges::min_element(declarations(), {}, unlikeness);
  if (nearest != declarations().end() && unlikeness(*nearest) <= 4) {
    throw InputError("{}: {} is not a key here. Did you mean {}?", setting.origin, setting.key,
                     nearest->key);
  }
  const auto family = std::ranges::find(declarations(), "scene.family", &Declaration::key);
  const bool of_family = setting.key.starts_with("scene.") && family != declarations().end();
  throw InputError("{}: {} is not a key here. `stepbench list keys{}` shows those that are.",
                   setting.origin, setting.key,
                   of_family ? fmt::format(" --set scene.family={}", family->value.Text()) : "");
}

const std::vector<Declaration>& Options::declarations() const { return shared_->declarations; }

std::string Options::Key(std::string_view name) const { return prefix_ + std::string(name); }

Value Options::Declare(std::string_view name, const Value& fallback, std::string rule,
                       std::string_view help) {
  const Setting* given = Peek(name);
  shared_->declarations.push_back({.key = Key(name),
                                   .value = given != nullptr ? given->value : fallback,
                                   .rule = std::move(rule),
                                   .help = std::string(help)});
  return shared_->declarations.back().value;
}

double Options::CheckedNumber(std::string_view name, const Value& value, Range range,
                              bool whole) const {
  const std::optional<double> number = value.Number();
  if (!number) {
    Refuse(name, value.As<Value::List>() != nullptr
                     ? fmt::format("must be one number. To try several, set sweep.{}.", Key(name))
                     : "must be a number. Write it without quotes or a unit.");
  }
  if (!(*number >= range.low && *number <= range.high)) {  // Also rejects NaN.
    Refuse(name,
           fmt::format("must be from {}. {}", RangeRule(range), UnitRemedy(name, *number, range)));
  }
  if (whole && *number != std::floor(*number)) {
    Refuse(name, "must be a whole number.");
  }
  return *number;
}

}  // namespace stepbench
