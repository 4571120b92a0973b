#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bench/observer.h"
#include "bench/suite/saved_suite.h"
#include "reports/records/extra_table.h"
#include "reports/records/record.h"

namespace stepbench {

// Tables that a suite can ask for by name, in its `tables` key.
struct TableSet {
  std::string_view name;
  std::vector<ExtraTable> (*make)(const std::vector<TrialRecord>& records);
  // Work that must come before the trials, such as training. It may be null.
  void (*prepare)(Observer& observer) = nullptr;
};

[[nodiscard]] std::span<const TableSet> TableSets();

// Those that any experiment asks for.
[[nodiscard]] std::vector<TableSet> TableSetsOf(const SuiteText& suite);

}  // namespace stepbench
