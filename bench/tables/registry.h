#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bench/progress.h"
#include "reports/extra_table.h"
#include "reports/record.h"

namespace stepbench {

class Suite;

// Tables that a suite can ask for by name, in its `tables` key.
struct TableSet {
  std::string_view name;
  std::vector<ExtraTable> (*make)(const Suite& suite, const std::vector<TrialRecord>& records);
  // Work that must come before the trials, such as training. It may be null.
  void (*prepare)(const Suite& suite, const Console& console) = nullptr;
};

[[nodiscard]] std::span<const TableSet> TableSets();

}  // namespace stepbench
