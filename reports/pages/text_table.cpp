#include "reports/pages/text_table.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "reports/analysis/coverage.h"

namespace stepbench {
namespace {

using TextRow = std::vector<std::string>;

constexpr std::size_t kTerminalWidth = 100;

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }  // In UTF-8.

std::size_t TextWidth(std::string_view text) {
  return std::ranges::count_if(text, StartsCharacter);
}

std::string WithoutControls(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return text;
}

// Breaks at a space where there is one, and indents the lines that follow.
std::string WrapLine(const std::string& text) {
  std::string lines;
  std::string line;
  for (const char byte : WithoutControls(text)) {
    if (StartsCharacter(byte) && TextWidth(line) == kTerminalWidth) {
      const std::size_t space = line.rfind(' ');
      const bool at_space = space != std::string::npos && space > line.size() / 2;
      lines += line.substr(0, at_space ? space : line.size()) + '\n';
      line = "    " + line.substr(at_space ? space + 1 : line.size());
    }
    line += byte;
  }
  return lines + line + '\n';
}

// Only a true 0 or 1 reads as 0% or 100%.
std::string WholePercent(double share) {
  const double percent = std::round(100 * share);
  return fmt::to_string(share > 0 && share < 1 ? std::clamp(percent, 1.0, 99.0) : percent);
}

std::string PercentCell(const std::optional<Estimate>& estimate) {
  return estimate ? WholePercent(estimate->value) + "%" : "-";
}

std::string IntervalCell(const std::optional<Estimate>& estimate) {
  return estimate ? fmt::format("{:>4} ({}-{})", PercentCell(estimate), WholePercent(estimate->low),
                                WholePercent(estimate->high))
                  : "   -";
}

// Figures are padded to the width of their headings, which aligns them on the right.
TextRow FigureHeadings() {
  return {"detected (95%)", "false alarms", "false stops", "recall", "precision", "median time"};
}

TextRow FigureCells(const SummaryRow& row) {
  if (!row.applicable) {
    return {"not applicable"};
  }
  const auto& time = row.pooled.time;
  return {IntervalCell(row.detection_rate),
          fmt::format("{:>12}", PercentCell(row.false_alarm_rate)),
          fmt::format("{:>11}", PercentCell(row.false_stop_rate)),
          fmt::format("{:>6}", PercentCell(row.pooled.recall)),
          fmt::format("{:>9}", PercentCell(row.pooled.precision)),
          fmt::format("{:>11}", time ? fmt::format("{:.1f} ms", time->median_ms) : "-")};
}

// A line of headings, then a line for each row, with the height first.
std::vector<TextRow> AxisColumns(const DetectorSummary& detector) {
  std::vector<TextRow> lines(1);
  for (const SummaryRow& row : detector.rows) {
    TextRow headings;
    TextRow cells;
    for (const auto& [key, value] : row.condition) {
      if (key == kHeightKey && value.Number()) {
        headings.insert(headings.begin(), " height");
        cells.insert(cells.begin(), fmt::format("{:>4g} cm", 100 * *value.Number()));
      } else {
        headings.push_back(key);
        cells.push_back(value.Text());
      }
    }
    lines.front() = headings;
    lines.push_back(cells);
  }
  return lines;
}

std::vector<TextRow> WithFigures(std::vector<TextRow> lines, const DetectorSummary& detector) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::ranges::copy(i == 0 ? FigureHeadings() : FigureCells(detector.rows[i - 1]),
                      std::back_inserter(lines[i]));
    lines[i].front().insert(0, "  ");
  }
  return lines;
}

// Where the axes are too wide to stand beside the figures, rows are numbered and listed below.
std::string RowsText(const DetectorSummary& detector) {
  std::string table = AlignColumns(WithFigures(AxisColumns(detector), detector));
  if (TextWidth(table.substr(0, table.find('\n'))) <= kTerminalWidth) {
    return table;
  }
  std::vector<TextRow> numbers = {{"condition"}};
  std::string key;
  for (const SummaryRow& row : detector.rows) {
    numbers.push_back({fmt::format("[{}]", numbers.size())});
    key += WrapLine(fmt::format("  {} {}", numbers.back().front(), ConditionText(row.condition)));
  }
  return AlignColumns(WithFigures(numbers, detector)) + key;
}

// "8 trials" or "44 to 80 controls", over the rows that are applicable.
std::string CountText(const DetectorSummary& detector, int SummaryRow::* count,
                      std::string_view noun) {
  std::set<int> counts;
  for (const SummaryRow& row : detector.rows) {
    if (row.applicable) {
      counts.insert(row.*count);
    }
  }
  const int most = counts.empty() ? 0 : *counts.rbegin();
  return fmt::format("{}{} {}{}", counts.size() > 1 ? fmt::format("{} to ", *counts.begin()) : "",
                     most, noun, most == 1 ? "" : "s");
}

std::string TitleText(const DetectorSummary& detector) {
  std::string title =
      fmt::format("{}: {} ({}), {}", detector.experiment, detector.detector,
                  TaskName(detector.task), CountText(detector, &SummaryRow::trials, "trial"));
  if (std::ranges::any_of(detector.rows,
                          [](const auto& row) { return row.controls != row.trials; })) {
    title += " and " + CountText(detector, &SummaryRow::controls, "control");
  }
  title += " a row";
  if (const auto& time = detector.total.time) {
    title += time->alone ? ", timed alone" : ", timed beside other work";
  }
  return WrapLine(title);
}

std::string FailuresText(const PooledFigures& total) {
  if (total.failed_frames == 0) {
    return "";
  }
  return WrapLine(fmt::format("  {} frame{} failed. The first: {}", total.failed_frames,
                              total.failed_frames == 1 ? "" : "s", total.first_failure));
}

std::string FirstDetectionText(const SummaryRow& row) {
  const FirstDetection& first = row.first_detection;
  return first.median_m ? fmt::format("{}{:.2f}", first.at_least ? ">=" : "", *first.median_m)
                        : "-";
}

// What does not fit in the rows.
std::string NotesText(const DetectorSummary& detector) {
  const PooledFigures& total = detector.total;
  std::string text;
  if (std::ranges::any_of(detector.rows, [](const SummaryRow& row) {
        const FirstDetection& first = row.first_detection;
        return row.by_distance.size() > 2 && first.approached && first.median_m;
      })) {
    std::vector<std::string> distances(detector.rows.size());
    std::ranges::transform(detector.rows, distances.begin(), FirstDetectionText);
    text +=
        WrapLine(fmt::format("  Median first detection, by row: {} m", fmt::join(distances, ", ")));
  }
  if (std::ranges::any_of(detector.rows,
                          [](const auto& row) { return row.stop_margins.has_value(); })) {
    std::vector<std::string> rates;
    std::vector<std::string> margins;
    for (const SummaryRow& row : detector.rows) {
      rates.push_back(PercentCell(row.stop_rate));
      margins.push_back(row.stop_margins ? fmt::format("{:.2f}", row.stop_margins->worst.margin_m)
                                         : "-");
    }
    text += WrapLine(fmt::format("  Stops in time, by row: {}. Worst margins: {} m",
                                 fmt::join(rates, ", "), fmt::join(margins, ", ")));
  }
  if (const auto& stops = total.drives.false_stops_per_100m) {
    text += WrapLine(fmt::format("  {:.1f} false stops per 100 m ({:.1f} to {:.1f}), over {:.0f} m",
                                 stops->value, stops->low, stops->high, total.drives.driven_m));
  }
  if (const auto& nuisance = total.nuisance_rate) {
    text += WrapLine(
        fmt::format("  Nuisance stops, at steps that are passable: {}", IntervalCell(nuisance)));
  }
  if (total.time && total.own_time) {
    text += WrapLine(fmt::format("  Of the {:.1f} ms round trip, it reports {:.1f} ms as its own",
                                 total.time->median_ms, total.own_time->median_ms));
  }
  for (const Trouble& trouble : detector.troubles) {
    text += WrapLine("  " + trouble.Sentence());
  }
  for (const std::string& caveat : detector.Caveats()) {
    text += WrapLine("  " + caveat);
  }
  return text;
}

std::string AnswersText(const DetectorSummary& detector, const Summary& summary) {
  std::string text;
  for (const MinHeight& height : summary.min_heights) {
    if (height.experiment == detector.experiment && height.detector == detector.detector) {
      const std::string place =
          height.condition.empty() ? "" : fmt::format("At {}: ", ConditionText(height.condition));
      text += WrapLine("  " + place + height.Finding() + (height.enough_trials ? "" : "*"));
    }
  }
  for (const SafeSpeed& speed : summary.safe_speeds) {
    if (speed.experiment == detector.experiment && speed.detector == detector.detector) {
      text += WrapLine(fmt::format(
          "  {}{}",
          speed.condition.empty() ? "" : fmt::format("At {}: ", ConditionText(speed.condition)),
          speed.Sentence()));
    }
  }
  return text;
}

}  // namespace

std::string AlignColumns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], TextWidth(row[i]));
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += WithoutControls(row[i]) + std::string(widths[i] - TextWidth(row[i]) + 2, ' ');
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string ExtraTableText(const ExtraTable& table) {
  std::vector<TextRow> rows = table.rows;
  for (TextRow& row : rows) {
    row.insert(row.begin(), "");  // The indent.
  }
  std::string text = (table.lead.empty() ? "" : WrapLine(table.lead) + '\n') +
                     WrapLine(table.title) + AlignColumns(rows);
  for (const std::string& note : table.notes) {
    text += WrapLine(fmt::format("  {}", note));
  }
  return text;
}

std::string SetUpsText(const Summary& summary) {
  std::string text;
  std::set<std::string> named;
  for (const DetectorSummary& detector : summary.detectors) {
    if (!detector.set_up.empty() && named.insert(detector.experiment).second) {
      text += WrapLine(fmt::format("{} simulates {}.", detector.experiment, detector.set_up));
    }
  }
  return text;
}

std::string NotCoveredText(const Summary& summary) {
  std::vector<std::pair<std::string, std::set<std::string>>> experiments;  // By their sentence.
  for (const DetectorSummary& detector : summary.detectors) {
    const std::string sentence = NotCoveredSentence(detector.not_covered);
    const auto same = std::ranges::find(experiments, sentence, [](auto& e) { return e.first; });
    (same != experiments.end() ? *same
                               : experiments.emplace_back(sentence, std::set<std::string>()))
        .second.insert(detector.experiment);
  }
  std::string text;
  for (const auto& [sentence, names] : experiments) {
    text +=
        WrapLine(experiments.size() == 1 ? sentence
                                         : fmt::format("{}. {}", fmt::join(names, ", "), sentence));
  }
  return text;
}

std::string SummaryTable(const Summary& summary) {
  std::vector<std::string> tables;
  tables.reserve(summary.detectors.size());
  for (const DetectorSummary& detector : summary.detectors) {
    tables.push_back(TitleText(detector) + RowsText(detector) + AnswersText(detector, summary) +
                     NotesText(detector) + FailuresText(detector.total));
  }
  if (!std::ranges::all_of(summary.min_heights, &MinHeight::enough_trials)) {
    tables.push_back(WrapLine("* " + TooFewTrialsSentence(/*to_show_rate=*/true)));
  }
  return fmt::to_string(fmt::join(tables, "\n"));
}

}  // namespace stepbench
