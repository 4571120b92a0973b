#include "bench/effective_settings.h"

#include <fmt/format.h>

#include "bench/detector_list.h"

namespace stepbench {

void EffectiveSettings::Add(const Options& condition) {
  for (const Declaration& option : condition.declarations()) {
    const Entry first{option.value, entries_.size(), condition.Given(option.key)};
    Entry& entry = entries_.try_emplace(option.key, first).first->second;
    entry.constant &= entry.value == option.value;
  }
}

void EffectiveSettings::RefuseUnknownKeys(const Options& first_condition, Settings settings) const {
  for (const auto& [key, entry] : entries_) {
    settings.Erase(key);
  }
  if (!settings.all().empty()) {
    first_condition.RefuseUnknownKey(settings.all().front());
  }
}

std::string EffectiveSettings::Toml(const Sweep& sweep) const {
  std::map<std::string, std::map<std::size_t, std::string>> sections;
  for (const auto& [key, entry] : entries_) {
    if (entry.constant && !sweep.Varies(key)) {
      const std::size_t dot = key.rfind('.');
      sections[dot == std::string::npos ? "" : key.substr(0, dot)][entry.order] = fmt::format(
          "{}{} = {}\n", entry.given ? "" : "# ", key.substr(dot + 1), entry.value.Toml());
    }
  }
  std::string toml = "# Keys left at their defaults are shown as comments.\n";
  for (const auto& [name, lines] : sections) {
    toml += name.empty() ? "" : fmt::format("\n[{}]\n", TomlKey(name));
    for (const auto& [order, line] : lines) {
      toml += line;
    }
  }
  return toml + sweep.Toml();
}

}  // namespace stepbench
