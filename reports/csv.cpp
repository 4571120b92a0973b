#include "reports/csv.h"

#include <algorithm>
#include <cmath>

#include "reports/outcome.h"
#include "reports/summary_json.h"

namespace stepbench {
namespace {

std::string CsvCell(const Json& value) {
  if (value.is_null() || (value.is_number() && !std::isfinite(value.get<double>()))) {
    return "";
  }
  if (value.is_string()) {
    return CsvText(value.get<std::string>());
  }
  return value.is_array() ? CsvText(JsonText(value)) : JsonText(value);
}

// The keys of `cells` are columns, and those that it lacks stay empty.
std::string CsvLine(const Json& columns, const Json& cells) {
  std::vector<std::string> texts;
  for (const auto& column : columns.items()) {
    texts.push_back(CsvCell(cells.value(column.key(), Json())));
  }
  return fmt::format("{}\n", fmt::join(texts, ","));
}

std::string CsvHeader(const Json& columns) {
  std::vector<std::string> texts;
  for (const auto& column : columns.items()) {
    texts.push_back(CsvText(column.key()));
  }
  return fmt::format("{}\n", fmt::join(texts, ","));
}

// {"recall": {"value": 1, "low": 0.6}} gives the cells recall and recall_low.
Json RowCells(const Json& row) {
  Json cells;
  for (const auto& [key, value] : row.items()) {
    if (key == "condition") {
      cells.update(value);
    } else if (value.is_object()) {
      for (const auto& [part, figure] : value.items()) {
        cells[part == "value" ? key : key + "_" + part] = figure;
      }
    } else if (!value.is_array()) {
      cells[key] = value;
    }
  }
  return cells;
}

// The columns are those of a row that has every figure and every axis.
Json SummaryColumns(const Summary& summary) {
  SummaryRow full{.pooled = {.distance_error_m = ErrorSpread(),
                             .height_error_m = ErrorSpread(),
                             .time = Timing(),
                             .own_time = Timing()}};
  for (const DetectorSummary& detector : summary.detectors) {
    for (const SummaryRow& row : detector.rows) {
      std::ranges::copy(row.condition, std::back_inserter(full.condition));
    }
  }
  return RowCells(SummaryToJson({.detectors = {{.rows = {full}}}})["rows"][0]);
}

Json FrameCells(const TrialRecord& record, const FrameRecord& frame, bool control) {
  const FrameShares shares = SharesOf(frame, record.task);
  Json cells;
  cells["experiment"] = record.experiment;
  cells["detector"] = record.detector;
  cells["task"] = TaskName(record.task);
  cells.update(ConditionToJson(record.condition));
  cells["trial"] = record.trial;
  cells["control"] = control;
  cells["frame"] = frame.index;
  cells["time_s"] = frame.time_s;
  cells["hit"] = IsHit(frame);
  cells["stretches"] = frame.stretches;
  cells["stretches_found"] = shares.stretches.count;
  cells["false_blob"] = frame.false_blob;
  cells["true_positives"] = shares.precision.count;
  cells["false_positives"] = shares.false_positive_rate.count;
  cells["truths"] = frame.pixels.truths;
  cells["others"] = frame.pixels.others;
  cells["strict_true_positives"] = shares.strict_precision.count;
  cells["strict_false_positives"] = shares.strict_precision.total - shares.strict_precision.count;
  cells["strict_truths"] = frame.strict_pixels.truths;
  cells["strict_others"] = frame.strict_pixels.others;
  cells["true_distance_m"] = frame.true_distance_m;
  cells["distance_m"] = frame.distance_m;
  cells["true_height_m"] = control ? std::nullopt : record.true_height_m;
  cells["height_m"] = frame.height_m;
  cells["time_ms"] = frame.time_ms;
  cells["own_time_ms"] = frame.own_time_ms;
  cells["timed_alone"] = record.timed_alone;
  cells["failure"] = frame.failure;
  return cells;
}

Json FrameColumns(const std::vector<TrialRecord>& records) {
  TrialRecord full;
  for (const TrialRecord& record : records) {
    std::ranges::copy(record.condition, std::back_inserter(full.condition));
  }
  return FrameCells(full, {}, /*control=*/false);
}

}  // namespace

std::string CsvText(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool formula = first != std::string_view::npos &&
                       std::string_view("=+-@").find(text[first]) != std::string_view::npos;
  std::string cell = formula ? "'" : "";
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of("\",;\t\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string SummaryCsv(const Summary& summary) {
  const Json columns = SummaryColumns(summary);
  const Json json = SummaryToJson(summary);
  std::string text = CsvHeader(columns);
  for (const Json& row : json["rows"]) {
    text += CsvLine(columns, RowCells(row));
  }
  return text;
}

std::string FramesCsv(const std::vector<TrialRecord>& records) {
  const Json columns = FrameColumns(records);
  std::string text = CsvHeader(columns);
  for (const TrialRecord& record : records) {
    for (const bool control : {false, true}) {
      for (const FrameRecord& frame : control ? record.control_frames : record.frames) {
        text += CsvLine(columns, FrameCells(record, frame, control));
      }
    }
  }
  return text;
}

}  // namespace stepbench
