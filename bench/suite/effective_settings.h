#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/suite/sweep.h"
#include "core/config/options.h"
#include "reports/records/run_info.h"

namespace stepbench {

// What the conditions of one experiment, taken together, made of its settings.
class EffectiveSettings {
 public:
  void Add(const Options& condition);

  // Throws for a key of `settings` that no condition declared. One that only some use is fine, as
  // a curb's profile is in a sweep over families.
  void RefuseUnknownKeys(const Options& first_condition, Settings settings) const;

  // Defaults are comments, so that they still follow a choice that is overridden later. Those that
  // differ between conditions are left out.
  [[nodiscard]] std::string Toml(const Sweep& sweep) const;

  // Leaves out the detectors, and whatever else cannot change a frame or its scoring. A file counts
  // by its content, so that the identity is the same in another checkout.
  [[nodiscard]] ExperimentIdentity Identity(const std::string& name, const Sweep& sweep) const;

 private:
  struct Entry {
    std::vector<Value> values;  // Each once, in the order of the conditions.
    std::size_t order = 0;
    bool given = false;
    bool path = false;
  };

  std::map<std::string, Entry> entries_;
};

}  // namespace stepbench
