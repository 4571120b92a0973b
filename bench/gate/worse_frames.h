#pragma once

#include <vector>

#include "reports/gate/snapshot.h"
#include "reports/gate/verdict.h"
#include "reports/pages/verdict_pages.h"

namespace stepbench {

// The worst frame of some trials that failed the gate, drawn from the runs' saved masks. A side is
// left undrawn if it is a baseline, or if its frames cannot be simulated here.
[[nodiscard]] std::vector<WorseFrame> DrawWorseFrames(const GateInput& base, const GateInput& next,
                                                      const Verdict& verdict);

}  // namespace stepbench
