#include "reports/pages/csv.h"

#include <algorithm>
#include <cmath>
#include <concepts>

#include "core/os/parallel.h"
#include "reports/analysis/outcome.h"
#include "reports/pages/summary_json.h"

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
  return fmt::to_string(fmt::join(texts, ","));
}

std::string CsvHeader(const Json& columns) {
  std::vector<std::string> texts;
  for (const auto& column : columns.items()) {
    texts.push_back(CsvText(column.key()));
  }
  return fmt::to_string(fmt::join(texts, ","));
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

// What the lines of one record start with.
Json TrialCells(const TrialRecord& record) {
  Json cells;
  cells["experiment"] = record.experiment;
  cells["detector"] = record.detector;
  cells["task"] = TaskName(record.task);
  cells.update(ConditionToJson(record.condition));
  cells["trial"] = record.trial;
  return cells;
}

Json TrialColumns(const std::vector<TrialRecord>& records) {
  TrialRecord full;
  for (const TrialRecord& record : records) {
    std::ranges::copy(record.condition, std::back_inserter(full.condition));
  }
  return TrialCells(full);
}

// What they end with.
Json DrawnCells(const TrialRecord& record) {
  Json cells = Json::object();
  for (const auto& [key, value] : record.drawn) {
    cells["drawn_" + key] = value;
  }
  return cells;
}

Json DrawnColumns(const std::vector<TrialRecord>& records) {
  Json columns = Json::object();
  for (const TrialRecord& record : records) {
    for (const auto& [key, value] : record.drawn) {
      columns["drawn_" + key] = nullptr;
    }
  }
  return columns;
}

// Calls `cell(column, value)` for the rest of a line.
void FrameCells(const TrialRecord& record, const FrameRecord& frame, bool control,
                const auto& cell) {
  const FrameShares shares = SharesOf(frame, record.task);
  cell("control", control);
  cell("frame", frame.index);
  cell("time_s", frame.time_s);
  cell("hit", IsHit(frame));
  cell("stretches", frame.stretches);
  cell("stretches_found", shares.stretches.count);
  cell("false_blob", frame.false_blob);
  cell("true_positives", shares.precision.count);
  cell("false_positives", shares.false_positive_rate.count);
  cell("truths", frame.pixels.truths);
  cell("others", frame.pixels.others);
  cell("strict_true_positives", shares.strict_precision.count);
  cell("strict_false_positives", shares.strict_precision.total - shares.strict_precision.count);
  cell("strict_truths", frame.strict_pixels.truths);
  cell("strict_others", frame.strict_pixels.others);
  cell("true_distance_m", frame.true_distance_m);
  cell("distance_m", frame.distance_m);
  cell("true_height_m", control ? std::nullopt : record.true_height_m);
  cell("height_m", frame.height_m);
  cell("time_ms", frame.time_ms);
  cell("own_time_ms", frame.own_time_ms);
  cell("timed_alone", record.timed_alone);
  cell("failure", frame.failure);
}

std::string FrameLines(const Json& columns, const Json& drawn, const TrialRecord& record) {
  const std::string start = CsvLine(columns, TrialCells(record));
  const std::string end =
      drawn.empty() ? "\n" : fmt::format(",{}\n", CsvLine(drawn, DrawnCells(record)));
  std::string lines;
  const auto add_cell = [&]<typename T>(std::string_view /*column*/, const T& value) {
    lines += ',';
    if constexpr (std::integral<T>) {
      lines += fmt::to_string(value);
    } else {
      lines += CsvCell(value);
    }
  };
  for (const bool control : {false, true}) {
    for (const FrameRecord& frame : control ? record.control_frames : record.frames) {
      lines += start;
      FrameCells(record, frame, control, add_cell);
      lines += end;
    }
  }
  return lines;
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
  std::string text = CsvHeader(columns) + '\n';
  for (const Json& row : json["rows"]) {
    text += CsvLine(columns, RowCells(row)) + '\n';
  }
  return text;
}

std::string FramesCsv(const std::vector<TrialRecord>& records) {
  const Json columns = TrialColumns(records);
  std::string text = CsvHeader(columns);
  FrameCells({}, {}, /*control=*/false, [&](std::string_view column, const auto& /*value*/) {
    text += fmt::format(",{}", column);
  });
  const Json drawn = DrawnColumns(records);
  text += drawn.empty() ? "\n" : fmt::format(",{}\n", CsvHeader(drawn));
  constexpr std::size_t kBatch = 1024;  // Records whose lines are held apart at one time.
  for (std::size_t first = 0; first < records.size(); first += kBatch) {
    std::vector<std::string> lines(std::min(kBatch, records.size() - first));
    ParallelFor(static_cast<int>(lines.size()),
                [&](int i) { lines[i] = FrameLines(columns, drawn, records[first + i]); });
    for (const std::string& of_record : lines) {
      text += of_record;
    }
  }
  return text;
}

}  // namespace stepbench
