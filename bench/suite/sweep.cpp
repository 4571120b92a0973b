#include "bench/suite/sweep.h"

#include "bench/hosts/detector_list.h"
#include "core/config/options.h"
#include "core/error.h"

namespace stepbench {

Sweep::Sweep(const Settings& settings) {
  constexpr std::string_view kPrefix = "sweep.";
  constexpr std::size_t kMostConditions = 10000;
  const Options options(settings);
  std::size_t conditions = 1;
  for (Setting setting : settings.all()) {
    if (!setting.key.starts_with(kPrefix)) {
      fixed_.Set(std::move(setting));
      continue;
    }
    const auto* values = setting.value.As<Value::List>();
    if (values == nullptr || values->empty()) {
      options.Refuse(setting.key, "must be a list of the values to try, such as [1, 2].");
    }
    if (setting.key == "sweep.detectors") {
      options.Refuse(setting.key, "every detector sees every condition. List them in `detectors`.");
    }
    if (setting.key == "sweep.paired") {
      options.Refuse(setting.key, "it holds for all conditions together. Give it one value.");
    }
    conditions *= values->size();
    if (conditions > kMostConditions) {
      throw InputError("{}: {} takes the sweep past {} conditions. Split the suite.",
                       setting.origin, setting.key, kMostConditions);
    }
    for (const Value& value : *values) {
      if (std::ranges::count(*values, value) > 1) {
        options.Refuse(setting.key, fmt::format("must hold {} only once.", value.Toml()));
      }
    }
    setting.key.erase(0, kPrefix.size());
    axes_.Set(std::move(setting));
  }
}

std::vector<Condition> Sweep::Conditions() const {
  std::vector<Condition> conditions = {{}};
  for (const Setting& axis : axes_.all()) {
    std::vector<Condition> longer;
    for (const Condition& condition : conditions) {
      for (const Value& value : *axis.value.As<Value::List>()) {
        longer.emplace_back(condition).emplace_back(axis.key, value);
      }
    }
    conditions = std::move(longer);
  }
  return conditions;
}

Settings Sweep::SettingsAt(const Condition& condition) const {
  Settings settings = fixed_;
  for (const auto& [key, value] : condition) {
    Setting setting = *axes_.Find(key);
    setting.value = value;
    settings.Set(std::move(setting));
  }
  return settings;
}

std::string Sweep::Toml() const {
  std::string toml = axes_.all().empty() ? "" : "\n[sweep]\n";
  for (const Setting& axis : axes_.all()) {
    toml += fmt::format("{} = {}\n", TomlKey(axis.key), axis.value.Toml());
  }
  return toml;
}

}  // namespace stepbench
