#include "reports/summary_json.h"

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
  json["failed_frames"] = figures.failed_frames;
  json["first_failure"] = figures.failed_frames > 0 ? Json(figures.first_failure) : Json();
}

Json RowJson(const DetectorSummary& detector, const SummaryRow& row) {
  Json json = NamesJson(detector);
  json["condition"] = ConditionToJson(row.condition);
  json["applicable"] = row.applicable;
  json["trials"] = row.trials;
  json["detection_rate"] = FigureJson(row.detection_rate);
  json["false_alarm_rate"] = FigureJson(row.false_alarm_rate);
  json["false_stop_rate"] = FigureJson(row.false_stop_rate);
  AddPooled(row.pooled, json);
  return json;
}

}  // namespace

Json SummaryToJson(const Summary& summary) {
  Json rows = Json::array();
  Json totals = Json::array();
  for (const DetectorSummary& detector : summary.detectors) {
    for (const SummaryRow& row : detector.rows) {
      rows.push_back(RowJson(detector, row));
    }
    totals.push_back(NamesJson(detector));
    AddPooled(detector.total, totals.back());
  }
  return {{"format", kSummaryFormat}, {"rows", rows}, {"totals", totals}};
}

}  // namespace stepbench
