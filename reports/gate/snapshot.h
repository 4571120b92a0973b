#pragma once

// All that the gate reads of a run. A baseline is a snapshot in a file, so both give one verdict.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/gate/figures.h"
#include "reports/gate/time_ratio.h"
#include "reports/records/record.h"
#include "reports/records/run_info.h"

namespace stepbench {

// One condition, or the control that some conditions share.
struct GateRow {
  bool control = false;
  int index = 0;        // The records' `condition_index`, or their `control_index`.
  Condition condition;  // Of a control: what its conditions have in common, but for the height.
  bool applicable = true;
  std::map<Figure, std::vector<Share>> figures;  // By trial, and only those with any total.

  [[nodiscard]] Share At(Figure figure, int trial) const;
  [[nodiscard]] bool Played(int trial) const;
  [[nodiscard]] int TrialCount() const;  // One more than the last trial.
};

struct GateHeight {
  Condition condition;
  std::string status;
  std::optional<double> at_most_m;  // h90; or the lowest height tried, if h90 lies below it.
};

struct GateSpeed {
  Condition condition;
  std::string status;
  std::optional<double> speed_mps;
};

struct GateEntry {
  std::string experiment;
  std::string detector;
  Task task = Task::kStepEdge;
  std::vector<GateRow> rows;
  std::vector<GateHeight> heights;
  std::vector<GateSpeed> speeds;
  std::optional<double> median_ms;
  std::optional<double> p95_ms;
  std::optional<TimeRatio> time;
};

struct Snapshot {
  int simulator_version = 0;
  std::vector<ExperimentIdentity> experiments;
  std::vector<GateEntry> entries;
  std::vector<std::string> gaps;  // Why it is incomplete, each to follow its name in a sentence.
};

// A side of a comparison. A baseline has no records.
struct GateInput {
  std::filesystem::path path;
  Snapshot snapshot;
  std::vector<TrialRecord> records;
};

// The records must be in the order in which `LoadRecords` gives them.
[[nodiscard]] std::vector<GateEntry> GateEntries(const std::vector<TrialRecord>& records);

[[nodiscard]] GateInput ReadRun(const std::filesystem::path& run);

}  // namespace stepbench
