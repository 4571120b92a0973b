#include "reports/pages/summary_json.h"

#include "reports/analysis/coverage.h"
#include "reports/pages/escape.h"

namespace stepbench {
namespace {

constexpr int kSummaryFormat = 1;

Json FigureJson(const std::optional<Estimate>& estimate) {
  if (!estimate) {
    return {{"value", nullptr}, {"low", nullptr}, {"high", nullptr}};
  }
  return {{"value", estimate->value}, {"low", estimate->low}, {"high", estimate->high}};
}

Json FigureJson(const std::optional<ErrorSpread>& error) {
  if (!error) {
    return nullptr;
  }
  return {{"mean", error->mean},
          {"mean_abs", error->mean_abs},
          {"sd", error->sd},
          {"count", error->count}};
}

Json FigureJson(const std::optional<Timing>& time) {
  if (!time) {
    return nullptr;
  }
  return {{"median", time->median_ms}, {"p95", time->p95_ms}, {"alone", time->alone}};
}

Json NamesJson(const DetectorSummary& detector) {
  return {{"experiment", detector.experiment},
          {"detector", detector.detector},
          {"task", TaskName(detector.task)}};
}

void AddPooled(const PooledFigures& figures, Json& json) {
  json["precision"] = FigureJson(figures.precision);
  json["recall"] = FigureJson(figures.recall);
  json["false_positive_rate"] = FigureJson(figures.false_positive_rate);
  json["strict_precision"] = FigureJson(figures.strict_precision);
  json["strict_recall"] = FigureJson(figures.strict_recall);
  json["hazard_free_false_positive_rate"] = FigureJson(figures.hazard_free_false_positive_rate);
  json["distance_error_m"] = FigureJson(figures.distance_error_m);
  json["height_error_m"] = FigureJson(figures.height_error_m);
  json["time_ms"] = FigureJson(figures.time);
  json["own_time_ms"] = FigureJson(figures.own_time);
  json["nuisance_rate"] = FigureJson(figures.nuisance_rate);
  json["driven_m"] = figures.drives.driven_m;
  json["false_stops_per_100m"] = FigureJson(figures.drives.false_stops_per_100m);
  json["failed_frames"] = figures.failed_frames;
  json["first_failure"] = figures.failed_frames > 0 ? Json(figures.first_failure) : Json();
}

void AddStops(const DetectorSummary& detector, const SummaryRow& row, Json& json) {
  json["stop_rate"] = FigureJson(row.stop_rate);
  json["stop_margin_m"] = {{"worst", nullptr}, {"p10", nullptr}, {"median", nullptr}};
  json["worst_stop"] = {{"sequence", nullptr}, {"replay", nullptr}};
  if (const std::optional<StopMargins>& margins = row.stop_margins) {
    const std::string& sequence = margins->worst_sequence;
    json["stop_margin_m"] = {
        {"worst", margins->worst.margin_m}, {"p10", margins->p10_m}, {"median", margins->median_m}};
    json["worst_stop"] = {
        {"sequence", sequence},
        {"replay",
         fmt::format("stepbench replay . {} --detector {} -o {}", ShellArgument(sequence),
                     ShellArgument(detector.detector), ShellArgument("../replay-" + sequence))}};
  }
}

Json RowJson(const DetectorSummary& detector, const SummaryRow& row) {
  Json json = NamesJson(detector);
  json["condition"] = ConditionToJson(row.condition);
  json["applicable"] = row.applicable;
  json["passable"] = row.passable;
  json["trials"] = row.trials;
  json["controls"] = row.controls;
  json["detection_rate"] = FigureJson(row.detection_rate);
  json["false_alarm_rate"] = FigureJson(row.false_alarm_rate);
  json["false_stop_rate"] = FigureJson(row.false_stop_rate);
  AddPooled(row.pooled, json);
  json["first_detection_m"] = {{"median", row.first_detection.median_m},
                               {"p10", row.first_detection.p10_m},
                               {"at_least", row.first_detection.at_least}};
  json["sensor"] = row.sensor.empty() ? Json() : Json(row.sensor);
  json["false_alarm_controls"] = row.false_alarm_controls;
  json["skipped_over"] = row.skipped_over;
  json["without_truth"] = row.without_truth;
  AddStops(detector, row, json);
  json["by_distance"] = Json::array();
  for (const DistanceBin& bin : row.by_distance) {
    json["by_distance"].push_back({{"distance_m", bin.distance_m},
                                   {"detection_rate", FigureJson(bin.detection_rate)},
                                   {"false_alarm_rate", FigureJson(bin.false_alarm_rate)}});
  }
  return json;
}

Json TotalJson(const DetectorSummary& detector) {
  Json json = NamesJson(detector);
  json["set_up"] = detector.set_up;
  json["caveats"] = detector.Caveats();
  AddPooled(detector.total, json);
  json["thresholds"] = Json::array();
  for (const auto& [score, precision, recall] : detector.thresholds) {
    json["thresholds"].push_back({{"score", score}, {"precision", precision}, {"recall", recall}});
  }
  json["troubles"] = Json::array();
  for (const Trouble& trouble : detector.troubles) {
    json["troubles"].push_back({{"of", trouble.false_stops ? "false_stops" : "misses"},
                                {"drawn", trouble.drawn},
                                {"level", trouble.level},
                                {"failures", {trouble.failures.count, trouble.failures.total}},
                                {"trials", {trouble.trials.count, trouble.trials.total}},
                                {"p_value", trouble.p_value},
                                {"sentence", trouble.Sentence()}});
  }
  json["not_covered"] = detector.not_covered;
  json["not_covered_sentence"] = NotCoveredSentence(detector.not_covered);
  json["failures"] = Json::array();
  for (const auto& [message, sequence, frames] : detector.failures) {
    json["failures"].push_back({{"message", message}, {"sequence", sequence}, {"frames", frames}});
  }
  return json;
}

Json MinHeightJson(const MinHeight& height) {
  return {{"experiment", height.experiment},
          {"detector", height.detector},
          {"condition", ConditionToJson(height.condition)},
          {"status", height.StatusName()},
          {"h90_m", {{"value", height.h90_m}, {"low", height.low_m}, {"high", height.high_m}}},
          {"works_to_m", height.works_to_m},
          {"enough_trials", height.enough_trials},
          {"trials", height.trials},
          {"sentence", height.Sentence()}};
}

Json SafeSpeedJson(const SafeSpeed& speed) {
  return {{"experiment", speed.experiment},
          {"detector", speed.detector},
          {"condition", ConditionToJson(speed.condition)},
          {"status", speed.StatusName()},
          {"speed_mps",
           {{"value", speed.speed_mps},
            {"low", speed.speed_mps},
            {"high", speed.speed_mps ? speed.too_fast_mps : std::nullopt}}},
          {"share", speed.claim.share},
          {"enough_trials", speed.speed_mps.has_value()},
          {"trials", speed.trials},
          {"trials_needed", speed.claim.TrialsNeeded()},
          {"sentence", speed.Sentence()}};
}

}  // namespace

Json SummaryToJson(const Summary& summary) {
  Json rows = Json::array();
  Json totals = Json::array();
  for (const DetectorSummary& detector : summary.detectors) {
    for (const SummaryRow& row : detector.rows) {
      rows.push_back(RowJson(detector, row));
    }
    totals.push_back(TotalJson(detector));
  }
  Json heights = Json::array();
  std::ranges::transform(summary.min_heights, std::back_inserter(heights), MinHeightJson);
  Json speeds = Json::array();
  std::ranges::transform(summary.safe_speeds, std::back_inserter(speeds), SafeSpeedJson);
  return {{"format", kSummaryFormat},
          {"rows", rows},
          {"totals", totals},
          {"min_heights", heights},
          {"safe_speeds", speeds}};
}

}  // namespace stepbench
