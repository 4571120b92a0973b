#pragma once

// The checks that need no pairing of trials across runs: requirements and times.

#include "reports/gate/rules.h"
#include "reports/gate/snapshot.h"
#include "reports/gate/verdict.h"

namespace stepbench {

// On the estimates, pooled across heights. A figure that was not measured fails.
void JudgeRequirements(const GateEntry& entry, const GateRules& rules, Verdict& verdict);

// Fails a ratio of medians or of 95th percentiles that is beyond its margin, and beyond chance.
void JudgeInterleavedTime(const GateEntry& entry, const GateRules& rules, Verdict& verdict);

void ShowSeparateTimes(const GateEntry& base, const GateEntry& next, const GateRules& rules,
                       Verdict& verdict);

}  // namespace stepbench
