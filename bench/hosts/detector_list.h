#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/config/settings.h"

namespace stepbench {

// One item of `detectors`: KIND, NAME=KIND or NAME=exec:COMMAND.
struct DetectorEntry {
  std::string name;
  std::string kind;  // Empty for a command.
  std::optional<std::string> command;

  [[nodiscard]] static DetectorEntry Parse(const std::string& text);
};

// Completes `settings`, which are a suite's `written` ones after `overrides`. A bare name stands
// for the suite's entry of that name, the options of entries that were left out are dropped, and
// each command is tied to the folder that it was written in.
void SettleDetectorList(Settings& settings, const Settings& written, const Settings& overrides);

// A dotted key as TOML needs it, since a detector's name may be any text.
[[nodiscard]] std::string TomlKey(std::string_view key);

}  // namespace stepbench
