#pragma once

#include <string>
#include <vector>

#include "core/config/settings.h"

namespace stepbench {

// An experiment's settings, split into the axes under [sweep] and the rest.
class Sweep {
 public:
  explicit Sweep(const Settings& settings);

  // The product of the axes, the last one changing fastest. Without axes, one empty condition.
  [[nodiscard]] std::vector<Condition> Conditions() const;

  [[nodiscard]] Settings SettingsAt(const Condition& condition) const;
  [[nodiscard]] bool Varies(std::string_view key) const { return axes_.Find(key) != nullptr; }
  [[nodiscard]] std::string Toml() const;

 private:
  Settings fixed_;
  Settings axes_;
};

}  // namespace stepbench
