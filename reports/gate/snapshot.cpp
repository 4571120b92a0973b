#include "reports/gate/snapshot.h"

#include <algorithm>
#include <set>
#include <span>

#include "core/error.h"
#include "reports/analysis/min_height.h"
#include "reports/analysis/safe_speed.h"
#include "reports/records/partial_run.h"

namespace stepbench {
namespace {

using RecordSpan = std::span<const TrialRecord>;

std::vector<RecordSpan> SplitByDetector(RecordSpan records) {
  std::vector<RecordSpan> groups;
  while (!records.empty()) {
    const auto end = std::ranges::find_if(records, [&](const TrialRecord& record) {
      return record.experiment != records.front().experiment ||
             record.detector != records.front().detector;
    });
    groups.emplace_back(records.begin(), end);
    records = {end, records.end()};
  }
  return groups;
}

GateRow& RowFor(std::map<std::pair<bool, int>, GateRow>& rows, const TrialRecord& record,
                bool control) {
  const int index = control ? record.control_index : record.condition_index;
  const auto [place, is_new] = rows.try_emplace({control, index});
  GateRow& row = place->second;
  if (is_new) {
    row = {control, index, control ? WithoutHeight(record.condition) : record.condition,
           record.applicable};
  }
  std::erase_if(row.condition,
                [&](const auto& axis) { return std::ranges::count(record.condition, axis) == 0; });
  return row;
}

std::vector<GateRow> GateRowsOf(RecordSpan records) {
  std::map<std::pair<bool, int>, GateRow> rows;
  std::set<std::tuple<int, int, Figure>> counted;
  for (const TrialRecord& record : records) {
    GateRow& hazard = RowFor(rows, record, false);
    GateRow& control = RowFor(rows, record, true);
    for (const FigureInfo& info : kFigures) {
      if (const Share share = TrialShare(info.figure, record); share.total > 0) {
        // A false alarm depends on the stretches of its height. The rest of a control does not.
        const bool shared = info.on_control && info.figure != Figure::kFalseAlarm;
        std::vector<Share>& trials = (shared ? control : hazard).figures[info.figure];
        trials.resize(std::max<std::size_t>(trials.size(), record.Scene() + 1));
        if (!shared || counted.emplace(record.control_index, record.trial, info.figure).second) {
          trials[record.Scene()] += share;
        }
      }
    }
  }
  std::vector<GateRow> list;
  list.reserve(rows.size());
  for (auto& [key, row] : rows) {
    list.push_back(std::move(row));
  }
  return list;
}

void AddMinHeights(const std::vector<MinHeight>& heights, GateEntry& entry) {
  for (const MinHeight& height : heights) {
    if (height.experiment != entry.experiment || height.detector != entry.detector) {
      continue;
    }
    GateHeight& kept =
        entry.heights.emplace_back(GateHeight{height.condition, std::string(height.StatusName())});
    if (height.status == HeightStatus::kMeasured) {
      kept.at_most_m = height.h90_m;
    } else if (height.status == HeightStatus::kBelowRange) {
      kept.at_most_m = height.tested.front().height_m;
    }
  }
}

std::vector<std::string> GapsOfRun(const RunInfo& info, const GateInput& run) {
  std::vector<std::string> gaps;
  if (!info.records) {
    gaps.emplace_back("did not finish. Run it again.");
  } else if (*info.records != std::ssize(run.records)) {
    gaps.push_back(fmt::format("has {} records, but finished with {}. Run it again.",
                               run.records.size(), *info.records));
  } else if (run.snapshot.experiments.empty()) {
    gaps.emplace_back("does not say what suite made it. Run it, or generate its dataset, again.");
  } else if (info.from_dataset) {
    int whole = 0;
    for (const ExperimentIdentity& experiment : run.snapshot.experiments) {
      whole += experiment.records_per_detector;
    }
    if (*info.records < whole) {
      gaps.push_back(fmt::format("scored {} of its suite's {} trials. Score the whole dataset.",
                                 *info.records, whole));
    }
  }
  for (const RecordSpan records : SplitByDetector(run.records)) {
    if (const auto failed = std::ranges::count_if(records, HasFailedFrames); failed > 0) {
      gaps.push_back(
          fmt::format("has {} trials with frames on which {} failed. Its report says why.", failed,
                      records.front().detector));
    }
  }
  return gaps;
}

}  // namespace

Share GateRow::At(Figure figure, int trial) const {
  const auto found = figures.find(figure);
  return found != figures.end() && trial < std::ssize(found->second) ? found->second[trial]
                                                                     : Share{};
}

bool GateRow::Played(int trial) const {
  return std::ranges::any_of(figures,
                             [&](const auto& figure) { return At(figure.first, trial).total > 0; });
}

int GateRow::TrialCount() const {
  std::size_t count = 0;
  for (const auto& [figure, trials] : figures) {
    count = std::max(count, trials.size());
  }
  return static_cast<int>(count);
}

std::vector<GateEntry> GateEntries(const std::vector<TrialRecord>& records) {
  const std::vector<RecordSpan> groups = SplitByDetector(records);
  std::vector<GateEntry> entries;
  for (const RecordSpan group : groups) {
    const TrialRecord& first = group.front();
    GateEntry& entry = entries.emplace_back(GateEntry{.experiment = first.experiment,
                                                      .detector = first.detector,
                                                      .task = first.task,
                                                      .rows = GateRowsOf(group),
                                                      .median_ms = TimeQuantileMs(group, 0.5),
                                                      .p95_ms = TimeQuantileMs(group, 0.95)});
    if (!first.timed_against.empty() && first.timed_against != first.detector) {
      const auto reference = std::ranges::find_if(groups, [&](RecordSpan other) {
        return other.front().experiment == first.experiment &&
               other.front().detector == first.timed_against;
      });
      entry.time = InterleavedRatio(group, reference == groups.end() ? RecordSpan() : *reference);
    }
  }
  return entries;
}

GateInput ReadRun(const std::filesystem::path& run) {
  if (!std::filesystem::is_directory(run)) {
    throw InputError("{} is not a folder. Name one written by `stepbench run` or `score`.",
                     run.string());
  }
  GateInput input{.path = run};
  if (!std::filesystem::exists(run / kRunInfoFile)) {
    input.snapshot.gaps = {"holds no run. Name a folder written by `stepbench run` or `score`."};
    return input;
  }
  const RunInfo info = LoadRunInfo(run);
  input.snapshot = {info.simulator_version, LoadIdentities(run)};
  if (const Shard shard = LoadShard(run); shard.count > 1) {
    input.snapshot.gaps = {
        fmt::format("is only shard {}. Join all shards with `stepbench merge`.", shard.Text())};
    return input;
  }
  try {
    input.records = LoadRecords(run);
  } catch (const InputError& error) {
    input.snapshot.gaps = {fmt::format("cannot be read: {}", error.what())};
    return input;
  }
  input.snapshot.gaps = GapsOfRun(info, input);
  input.snapshot.entries = GateEntries(input.records);
  const std::vector<MinHeight> heights = MinHeights(input.records, input.snapshot.experiments);
  const std::vector<SafeSpeed> speeds = SafeSpeeds(input.records, input.snapshot.experiments);
  for (GateEntry& entry : input.snapshot.entries) {
    AddMinHeights(heights, entry);
    for (const SafeSpeed& speed : speeds) {
      if (speed.experiment == entry.experiment && speed.detector == entry.detector) {
        entry.speeds.push_back({speed.condition, std::string(speed.StatusName()), speed.speed_mps});
      }
    }
  }
  return input;
}

}  // namespace stepbench
