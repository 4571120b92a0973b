#pragma once

#include <span>
#include <string>
#include <vector>

#include "reports/records/record.h"

namespace stepbench {

// The conditions that none of an experiment's trials met: "wet ground". It is empty only where the
// frames were not simulated, since some things never are.
[[nodiscard]] std::vector<std::string> NotCovered(std::span<const TrialRecord* const> records);

// "Not covered: wet ground; night."
[[nodiscard]] std::string NotCoveredSentence(const std::vector<std::string>& conditions);

}  // namespace stepbench
