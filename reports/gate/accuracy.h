#pragma once

#include <vector>

#include "reports/gate/rules.h"
#include "reports/gate/snapshot.h"
#include "reports/gate/verdict.h"

namespace stepbench {

// One detector on both sides, by its places in the snapshots.
struct EntryPair {
  int base = 0;
  int next = 0;
  GateRules rules;
};

// Tests every figure of every pair, as one family, on the trials that both sides played.
void JudgeAccuracy(const Snapshot& base, const Snapshot& next, const std::vector<EntryPair>& pairs,
                   Verdict& verdict);

}  // namespace stepbench
