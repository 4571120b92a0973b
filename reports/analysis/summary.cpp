#include "reports/analysis/summary.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <tuple>

#include "core/os/parallel.h"
#include "reports/analysis/coverage.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

using RecordGroup = std::vector<const TrialRecord*>;

struct PooledFrame {
  const TrialRecord* record;
  const FrameRecord* frame;
};
using FramePool = std::vector<PooledFrame>;

// In the order of the keys, and within a group by condition and trial.
std::vector<RecordGroup> GroupBy(RecordGroup records, const auto& key) {
  const auto order = [&](const TrialRecord* record) {
    return std::tuple(key(*record), record->condition_index, record->trial);
  };
  std::ranges::stable_sort(records, {}, order);
  std::vector<RecordGroup> groups;
  for (const TrialRecord* record : records) {
    if (groups.empty() || key(*groups.back().front()) != key(*record)) {
      groups.emplace_back();
    }
    groups.back().push_back(record);
  }
  return groups;
}

RecordGroup Where(RecordGroup records, const auto& holds) {
  std::erase_if(records, std::not_fn(holds));
  return records;
}

// Finding a passable step is no merit, so it has no part in a total that holds real hazards too.
RecordGroup Impassable(const RecordGroup& records) {
  RecordGroup impassable = Where(records, std::not_fn(&TrialRecord::passable));
  return impassable.empty() ? records : impassable;
}

FramePool HazardFrames(const RecordGroup& records) {
  FramePool pool;
  for (const TrialRecord* record : records) {
    for (const FrameRecord& frame : record->frames) {
      pool.push_back({record, &frame});
    }
  }
  return pool;
}

FramePool DistinctControlFrames(const RecordGroup& records) {
  FramePool pool;
  std::set<std::tuple<int, int, int>> seen;
  for (const TrialRecord* record : records) {
    for (const FrameRecord& frame : record->control_frames) {
      if (seen.emplace(record->control_index, record->trial, frame.index).second) {
        pool.push_back({record, &frame});
      }
    }
  }
  return pool;
}

// Trial k has the same layout in every condition, so all its frames are drawn together.
std::vector<std::optional<Estimate>> RatiosOver(const FramePool& pool,
                                                const std::vector<Share FrameShares::*>& shares) {
  std::map<int, FrameShares> by_trial;
  for (const auto& [record, frame] : pool) {
    const FrameShares of_frame = SharesOf(*frame, record->task);
    FrameShares& sums = by_trial[record->Scene()];
    for (const auto share : shares) {
      sums.*share += of_frame.*share;
    }
  }
  std::vector<std::vector<Share>> figures(shares.size());
  for (const auto& [trial, sums] : by_trial) {
    for (std::size_t i = 0; i < shares.size(); ++i) {
      figures[i].push_back(sums.*shares[i]);
    }
  }
  return PooledRatios(figures);
}

void AddErrors(const FramePool& pool, PooledFigures& figures) {
  std::vector<double> distances_m;
  std::vector<double> heights_m;
  for (const auto& [record, frame] : pool) {
    if (frame->distance_m && std::isfinite(frame->true_distance_m)) {
      distances_m.push_back(*frame->distance_m - frame->true_distance_m);
    }
    if (frame->height_m && record->true_height_m) {
      heights_m.push_back(*frame->height_m - *record->true_height_m);
    }
  }
  figures.distance_error_m = SpreadOf(distances_m);
  figures.height_error_m = SpreadOf(heights_m);
}

void AddFailures(const FramePool& pool, PooledFigures& figures) {
  for (const auto& [record, frame] : pool) {
    if (!frame->failure.empty() && ++figures.failed_frames == 1) {
      figures.first_failure = frame->failure;
    }
  }
}

std::optional<Timing> TimingOf(const FramePool& pool,
                               std::optional<double> FrameRecord::* time_ms) {
  std::vector<double> times_ms;
  bool alone = true;
  for (const auto& [record, frame] : pool) {
    if (frame->*time_ms) {
      times_ms.push_back(*(frame->*time_ms));
      alone = alone && record->timed_alone;
    }
  }
  if (times_ms.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(times_ms);
  return Timing{
      .median_ms = Quantile(times_ms, 0.5), .p95_ms = Quantile(times_ms, 0.95), .alone = alone};
}

Share AnswersOf(const RecordGroup& records, std::optional<bool> TrialOutcome::* question) {
  Share share;
  for (const TrialRecord* record : records) {
    share += AnswerShare(OutcomeOf(*record).*question);
  }
  return share;
}

std::optional<Estimate> NuisanceRateOf(const RecordGroup& records) {
  std::map<int, Share> by_scene;
  for (const TrialRecord* record : Where(records, &TrialRecord::passable)) {
    by_scene[record->Scene()] += AnswerShare(OutcomeOf(*record).detected);
  }
  return RateOverScenes(by_scene);
}

FramePool AllFrames(const RecordGroup& records, const FramePool& controls) {
  FramePool all = HazardFrames(records);
  all.insert(all.end(), controls.begin(), controls.end());
  return all;
}

std::vector<Failure> FailuresOf(const RecordGroup& records) {
  constexpr std::size_t kMostFailures = 10;
  std::vector<Failure> failures;
  for (const auto& [record, frame] : AllFrames(records, DistinctControlFrames(records))) {
    const auto known = std::ranges::find(failures, frame->failure, &Failure::message);
    if (known != failures.end()) {
      ++known->frames;
    } else if (!frame->failure.empty() && failures.size() < kMostFailures) {
      const bool control =
          std::ranges::none_of(record->frames, [&](const auto& f) { return &f == frame; });
      failures.push_back({frame->failure, record->SequenceName(control), 1});
    }
  }
  return failures;
}

std::vector<AtThreshold> ThresholdsOf(const RecordGroup& records) {
  const FramePool hazards = HazardFrames(Impassable(records));
  std::vector<AtThreshold> curve;
  for (int threshold = 0; threshold < kThresholdCount; ++threshold) {
    Share precision;
    Share recall;
    for (const auto& [record, frame] : hazards) {
      const FrameShares shares = SharesOf(*frame, record->task, threshold);
      precision += shares.precision;
      recall += shares.recall;
    }
    curve.push_back({(threshold + 1) * kThresholdStep, precision.Ratio(), recall.Ratio()});
  }
  return curve;
}

PooledFigures PoolFigures(const RecordGroup& records) {
  const FramePool hazards = HazardFrames(Impassable(records));
  const FramePool controls = DistinctControlFrames(records);
  const FramePool all = AllFrames(records, controls);
  const std::vector<std::optional<Estimate>> ratios = RatiosOver(
      hazards, {&FrameShares::precision, &FrameShares::recall, &FrameShares::false_positive_rate,
                &FrameShares::strict_precision, &FrameShares::strict_recall});

  PooledFigures figures{.precision = ratios[0],
                        .recall = ratios[1],
                        .false_positive_rate = ratios[2],
                        .strict_precision = ratios[3],
                        .strict_recall = ratios[4],
                        .hazard_free_false_positive_rate =
                            RatiosOver(controls, {&FrameShares::false_positive_rate}).front(),
                        .time = TimingOf(all, &FrameRecord::time_ms),
                        .own_time = TimingOf(all, &FrameRecord::own_time_ms),
                        .nuisance_rate = NuisanceRateOf(records),
                        .drives = DriveFiguresOf(records)};
  AddErrors(hazards, figures);
  AddFailures(all, figures);
  return figures;
}

std::optional<StopMargins> StopMarginsOf(const RecordGroup& records) {
  RecordGroup stops =
      Where(records, [](const TrialRecord* record) { return record->stop.has_value(); });
  if (stops.empty()) {
    return std::nullopt;
  }
  const auto margin_m = [](const TrialRecord* record) { return record->stop->margin_m; };
  std::ranges::stable_sort(stops, {}, margin_m);
  std::vector<double> margins_m(stops.size());
  std::ranges::transform(stops, margins_m.begin(), margin_m);
  return StopMargins{Quantile(margins_m, 0.1), Quantile(margins_m, 0.5), *stops.front()->stop,
                     stops.front()->SequenceName()};
}

SummaryRow SummariseCondition(const RecordGroup& records, const ExperimentIdentity& experiment) {
  const RecordGroup applicable = Where(records, &TrialRecord::applicable);
  const RecordGroup hazards = Where(applicable, [](const TrialRecord* record) {
    return !record->unplayed && (record->true_height_m || !record->frames.empty());
  });
  const Share detected = AnswersOf(applicable, &TrialOutcome::detected);
  const Share alarms = AnswersOf(applicable, &TrialOutcome::false_alarm);
  const Share stops = AnswersOf(applicable, &TrialOutcome::false_stop);
  const int passages = records.front()->passages;
  return {
      .condition = records.front()->condition,
      .sensor = experiment.SensorAt(records.front()->condition),
      .applicable = !applicable.empty(),
      .needs_motion = records.front()->needs_motion,
      .passable = records.front()->passable,
      .trials = static_cast<int>(hazards.empty() ? stops.total : detected.total),
      .controls = static_cast<int>(stops.total),
      .false_alarm_controls = static_cast<int>(alarms.total),
      .skipped_over = static_cast<int>(std::ranges::count_if(hazards, &TrialRecord::skipped_over)),
      .without_truth = static_cast<int>(std::ranges::count_if(
          hazards, [](const TrialRecord* record) { return !OutcomeOf(*record).detected; })),
      .detection_rate = WilsonRate(detected, passages),
      .false_alarm_rate = WilsonRate(alarms, passages),
      .false_stop_rate = WilsonRate(stops, passages),
      .stop_rate = WilsonRate(AnswersOf(applicable, &TrialOutcome::stopped)),
      .stop_margins = StopMarginsOf(applicable),
      .first_detection = FirstDetectionOf(applicable),
      .by_distance = DetectionByDistance(applicable),
      .pooled = PoolFigures(applicable)};
}

DetectorSummary SummariseDetector(const RecordGroup& records,
                                  const ExperimentIdentity& experiment) {
  const TrialRecord& first = *records.front();
  const RecordGroup applicable = Where(records, &TrialRecord::applicable);
  const std::vector<RecordGroup> rows =
      GroupBy(records, [](const TrialRecord& record) { return record.condition_index; });
  DetectorSummary summary{.experiment = first.experiment,
                          .detector = first.detector,
                          .task = first.task,
                          .set_up = experiment.SetUpText(),
                          .rows = std::vector<SummaryRow>(rows.size())};
  ParallelFor(static_cast<int>(rows.size()) + 2, [&](int job) {
    if (job == 0) {
      summary.total = PoolFigures(applicable);
      summary.thresholds = ThresholdsOf(applicable);
      summary.failures = FailuresOf(applicable);
    } else if (job == 1) {
      summary.troubles = FindTrouble(applicable);
      summary.not_covered = NotCovered(records);
    } else {
      summary.rows[job - 2] = SummariseCondition(rows[job - 2], experiment);
    }
  });
  return summary;
}

}  // namespace

std::vector<std::string> DetectorSummary::Caveats() const {
  int trials = 0;
  int skipped_over = 0;
  int without_truth = 0;
  for (const SummaryRow& row : rows) {
    trials += row.trials + row.without_truth;
    skipped_over += row.skipped_over;
    without_truth += row.without_truth;
  }
  std::vector<std::string> caveats;
  if (skipped_over > 0) {
    caveats.push_back(fmt::format(
        "In {} of {} trials the hazard crossed the scored range between two frames, which is a "
        "miss. Lower rig.speed_mps, or raise rig.rate_hz.",
        skipped_over, trials));
  }
  if (without_truth > 0) {
    caveats.push_back(
        fmt::format("{} of {} trials are left out: no scored frame showed any of the hazard. Widen "
                    "score.range_m or score.region.",
                    without_truth, trials));
  }
  if (std::ranges::any_of(rows, &SummaryRow::needs_motion)) {
    caveats.emplace_back(
        "It is not applicable where the rig takes one frame, since it compares colour images: "
        "give rig.path a motion. A detector that needs only one should say that it is stateless.");
  }
  return caveats;
}

bool Summary::HasCaveats() const {
  return std::ranges::any_of(detectors, [](const auto& one) { return !one.Caveats().empty(); });
}

int Summary::FailedFrames() const {
  int count = 0;
  for (const DetectorSummary& detector : detectors) {
    count += detector.total.failed_frames;
  }
  return count;
}

Summary Summarise(const std::vector<TrialRecord>& records,
                  const std::vector<ExperimentIdentity>& experiments) {
  RecordGroup all(records.size());
  std::ranges::transform(records, all.begin(), [](const TrialRecord& record) { return &record; });
  const auto detector = [](const TrialRecord& record) {
    return std::pair(record.experiment_index, record.detector_index);
  };
  Summary summary{.min_heights = MinHeights(records, experiments),
                  .safe_speeds = SafeSpeeds(records, experiments)};
  if (!summary.safe_speeds.empty()) {
    summary.min_heights.clear();  // Each height met other speeds.
  }
  for (const RecordGroup& group : GroupBy(all, detector)) {
    const auto named =
        std::ranges::find(experiments, group.front()->experiment, &ExperimentIdentity::name);
    summary.detectors.push_back(
        SummariseDetector(group, named != experiments.end() ? *named : ExperimentIdentity()));
  }
  return summary;
}

}  // namespace stepbench
