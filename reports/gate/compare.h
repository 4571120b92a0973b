#pragma once

#include "reports/gate/rules.h"
#include "reports/gate/snapshot.h"
#include "reports/gate/verdict.h"

namespace stepbench {

// Whether `next` is worse than `base`, breaks a requirement, or was slower in its own timed pass.
[[nodiscard]] Verdict Compare(const Snapshot& base, const Snapshot& next,
                              const GateKeys& overrides = {});

// Judges the times of one run in which the detectors took turns.
[[nodiscard]] Verdict JudgeTimes(const Snapshot& run);

}  // namespace stepbench
