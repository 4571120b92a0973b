#include "bench/suite/effective_settings.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>

#include "bench/hosts/detector_list.h"
#include "core/os/content_hash.h"
#include "scenes/import/floor_maps.h"

namespace stepbench {
namespace {

bool ShapesTrials(std::string_view key) {
  constexpr std::array kOthers = {"detector", "gate.", "min_height.", "tables", "render.blender"};
  return !key.ends_with("timeout_s") &&
         std::ranges::none_of(kOthers, [&](const char* start) { return key.starts_with(start); });
}

std::string ContentName(std::string_view key, const std::filesystem::path& file) {
  if (key == "scene.floor_image" && std::filesystem::is_directory(file)) {
    std::string maps;
    for (const std::filesystem::path& map : FloorMapFiles(file)) {
      maps += map.filename().string() + FileHash(map);
    }
    return "maps with checksum " + ContentHash(maps);
  }
  return std::filesystem::is_regular_file(file)
             ? ChecksumText(file)
             : Value{(file / "").parent_path().filename().string()}.Toml();
}

}  // namespace

void EffectiveSettings::Add(const Options& condition) {
  for (const Declaration& option : condition.declarations()) {
    const Entry first{{}, entries_.size(), condition.Given(option.key), option.rule == "path"};
    Entry& entry = entries_.try_emplace(option.key, first).first->second;
    if (std::ranges::count(entry.values, option.value) == 0) {
      entry.values.push_back(option.value);
    }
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
    if (entry.values.size() == 1 && !sweep.Varies(key)) {
      const std::size_t dot = key.rfind('.');
      sections[dot == std::string::npos ? "" : key.substr(0, dot)][entry.order] = fmt::format(
          "{}{} = {}\n", entry.given ? "" : "# ", key.substr(dot + 1), entry.values.front().Toml());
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

ExperimentIdentity EffectiveSettings::Identity(const std::string& name, const Sweep& sweep) const {
  ExperimentIdentity identity{.name = name};
  for (const auto& [key, entry] : entries_) {
    if (key.starts_with("gate.") && entry.given) {
      identity.gate[key] = entry.values.front().Number().value();
    }
    // Unless it is set, the lens follows from rig.camera, and stored identities lack it.
    // The keys of a search mean nothing to any other run.
    const bool implied = (key == "rig.lens" || key.starts_with("safe_speed.")) && !entry.given;
    if ((implied || !ShapesTrials(key)) && !sweep.Varies(key)) {
      continue;
    }
    std::vector<std::string> texts;
    texts.reserve(entry.values.size());
    for (const Value& value : entry.values) {
      texts.push_back(entry.path ? ContentName(key, value.Text()) : value.Toml());
    }
    identity.settings[key] = fmt::to_string(fmt::join(texts, ", "));
    if (entry.given) {
      identity.given.insert(key);
    }
  }
  // Rows are paired by their places, which follow from the order of the axes.
  const Condition first = sweep.Conditions().front();
  identity.settings["sweep"] = fmt::format("[{}]", fmt::join(std::views::keys(first), ", "));
  return identity;
}

}  // namespace stepbench
