#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/value.h"

namespace stepbench {

// One value that the user gave, under its dotted key.
struct Setting {
  std::string key;
  Value value;
  std::string origin;            // "suite.toml:12" or "--set", for error messages.
  std::filesystem::path folder;  // What a relative path in the value starts from.
};

// Settings in the order in which they were written.
class Settings {
 public:
  [[nodiscard]] static Settings FromToml(std::string_view text, const std::filesystem::path& file);

  // From "KEY=VALUE" arguments. A value that is not TOML is a string, so it needs no quotes.
  [[nodiscard]] static Settings FromArguments(const std::vector<std::string>& assignments);

  // Replaces any earlier value of the key.
  void Set(Setting setting);
  void Merge(const Settings& later);
  void Erase(std::string_view key);
  [[nodiscard]] const Setting* Find(std::string_view key) const;
  [[nodiscard]] const std::vector<Setting>& all() const { return settings_; }

 private:
  std::vector<Setting> settings_;
};

}  // namespace stepbench
