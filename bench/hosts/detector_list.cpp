#include "bench/hosts/detector_list.h"

#include <algorithm>
#include <cctype>
#include <map>

#include <fmt/format.h>

namespace stepbench {
namespace {

// A list of the wrong type counts as empty here, and is refused where it is declared.
Value::List ItemsOfList(const Setting* setting) {
  const auto* list = setting != nullptr ? setting->value.As<Value::List>() : nullptr;
  return list != nullptr ? *list : Value::List();
}

void EraseOptionsOf(const std::string& detector, const Settings& written, Settings& settings) {
  for (const Setting& setting : written.all()) {
    for (const char* start : {"", "sweep."}) {
      if (setting.key.starts_with(fmt::format("{}detector.{}.", start, detector))) {
        settings.Erase(setting.key);
      }
    }
  }
}

}  // namespace

DetectorEntry DetectorEntry::Parse(const std::string& text) {
  constexpr std::string_view kExec = "=exec:";
  if (const std::size_t at = text.find(kExec); at != std::string::npos) {
    return {.name = text.substr(0, at), .command = text.substr(at + kExec.size())};
  }
  return {.name = text.substr(0, text.rfind('=')), .kind = text.substr(text.rfind('=') + 1)};
}

void SettleDetectorList(Settings& settings, const Settings& written, const Settings& overrides) {
  Value::List items = ItemsOfList(settings.Find("detectors"));
  if (items.empty()) {
    return;
  }
  Setting list = *settings.Find("detectors");
  std::map<std::string, Value> named;
  for (const Value& item : ItemsOfList(written.Find("detectors"))) {
    if (const DetectorEntry entry = DetectorEntry::Parse(item.Text()); entry.name != entry.kind) {
      named[entry.name] = item;
    }
  }

  for (Value& item : items) {
    const bool recalled = named.contains(item.Text());
    item = recalled ? named.at(item.Text()) : item;
    const DetectorEntry entry = DetectorEntry::Parse(item.Text());
    named.erase(entry.name);
    const bool typed = !recalled && overrides.Find("detectors") != nullptr;
    const std::string key = fmt::format("detector.{}.folder", entry.name);
    if (entry.command && (typed ? overrides : settings).Find(key) == nullptr) {
      const Setting& source = typed ? list : *written.Find("detectors");
      settings.Set({key, {std::string(".")}, source.origin, source.folder});
    }
  }
  for (const auto& [left_out, item] : named) {
    EraseOptionsOf(left_out, written, settings);
  }
  list.value = {items};
  settings.Set(std::move(list));
}

std::string TomlKey(std::string_view key) {
  const std::size_t dot = key.find('.');
  const std::string first(key.substr(0, dot));
  const bool bare = !first.empty() && std::ranges::all_of(first, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  });
  std::string toml = bare ? first : Value{first}.Toml();
  if (dot != std::string_view::npos) {
    toml.append(".").append(TomlKey(key.substr(dot + 1)));
  }
  return toml;
}

}  // namespace stepbench
