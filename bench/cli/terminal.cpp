#include "bench/cli/terminal.h"

#include <cmath>

#include "reports/pages/escape.h"
#include "reports/pages/text_table.h"
#include "reports/pages/verdict_pages.h"

namespace stepbench {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

std::string Duration(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 60 ? fmt::format("{} s", whole)
                    : fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

}  // namespace

void Terminal::Note(std::string_view sentence) {
  console_.err << (console_.err_is_terminal ? kClearLine : "") << sentence << '\n';
}

void Terminal::Understood(const std::string& sentence) {
  console_.out << understood_.emplace_back(sentence) << '\n' << std::flush;
}

void Terminal::Advanced(const Work& work) {
  constexpr std::size_t kBarWidth = 24;
  const auto& [label, done, total, spent_s, note] = work;
  const std::string time = done < total ? Duration(spent_s * (total - done) / done) + " left"
                                        : "took " + Duration(spent_s);
  const std::string status =
      fmt::format("{}/{}, {}{}{}", done, total, time, note.empty() ? "" : ", ", note);
  if (console_.err_is_terminal) {
    const std::size_t filled = kBarWidth * done / total;
    console_.err << kClearLine
                 << (done < total ? fmt::format("{} {:█<{}}{:░<{}} {}", label, "", filled, "",
                                                kBarWidth - filled, status)
                                  : "")
                 << std::flush;
  } else if (10 * done / total > 10 * (done - 1) / total) {
    console_.err << fmt::format("{}: {}\n", label, status) << std::flush;
  }
}

ExitStatus Terminal::Print(std::string_view line) const {
  console_.out << line << '\n';
  return kFine;
}

ExitStatus Terminal::Print(const RunResult& result) const {
  for (const std::string& note : result.notes) {
    Print(note);
  }
  if (!result.summary) {
    console_.out << (result.failed_frames
                         ? "A detector failed on some frames. The merged report will say why.\n"
                         : "");
    return result.failed_frames ? kIncomplete : kFine;
  }
  if (std::ranges::all_of(result.tables, &std::string::empty, &ExtraTable::lead)) {
    Print(SetUpsText(*result.summary));
  }
  // A suite's own tables are its result. The rows behind them are in the report.
  for (const ExtraTable& table : result.tables) {
    Print(ExtraTableText(table));
  }
  if (result.tables.empty() || result.summary->HasCaveats() || result.failed_frames) {
    Print(SummaryTable(*result.summary));
  }
  Print(NotCoveredText(*result.summary));
  const ExitStatus times = result.times ? Print(*result.times) : kFine;
  PrintReportPath(result.folder / "report.html");
  return result.failed_frames ? kIncomplete : times;
}

ExitStatus Terminal::Print(const DetectResult& result) const {
  for (const std::string& note : result.notes) {
    const bool said = note == result.failure || std::ranges::count(understood_, note) > 0;
    console_.out << (said ? "" : note + '\n');
  }
  PrintReportPath(result.report);
  console_.err << (result.failure.empty() ? "" : fmt::format("stepbench: {}\n", result.failure));
  return result.failure.empty() ? kFine : kIncomplete;
}

ExitStatus Terminal::Print(const ReplayResult& result, const std::filesystem::path& folder) const {
  Print(result.title);
  for (const FrameRecord& frame : result.frames) {
    Print(fmt::format("  frame {:3} at {:.2f} m: {} of {} stretches, {} false positives {}",
                      frame.index, frame.true_distance_m, frame.stretches_found[kDefaultThreshold],
                      frame.stretches, frame.pixels.false_positives[kDefaultThreshold],
                      frame.failure));
  }
  if (const std::optional<Stop>& stop = result.stop) {
    Print(stop->warned
              ? fmt::format("The robot comes to rest {:.2f} m {} the hazard.",
                            std::abs(stop->margin_m), stop->margin_m > 0 ? "short of" : "past")
              : "No mark lasts, so the robot reaches the hazard.");
  }
  Print("Frames, overlays and stages: " + folder.string());
  return result.failed_frames ? kIncomplete : kFine;
}

ExitStatus Terminal::Print(const Verdict& verdict, const std::filesystem::path& page) const {
  console_.out << VerdictText(verdict);
  PrintReportPath(page);
  if (!verdict.problems.empty()) {
    return kIncomplete;
  }
  return verdict.Count(Finding::kFailed) > 0 ? kRegression : kFine;
}

ExitStatus Terminal::Print(const TrainResult& result) const {
  std::string use;
  for (const std::string& setting : result.settings) {
    const std::size_t value = setting.find('=') + 1;
    use +=
        fmt::format(" --set {}{}", setting.substr(0, value), ShellArgument(setting.substr(value)));
  }
  console_.out << result.report << (use.empty() ? "" : fmt::format("Use it with{}\n", use));
  return kFine;
}

ExitStatus Terminal::Print(const TuneResult& result, const std::filesystem::path& file) const {
  const auto& [start, best] = result;
  std::vector<std::vector<std::string>> table = {{"option", "before", "tuned"}};
  for (const Setting& setting : best.settings.all()) {
    table.push_back(
        {setting.key, start.settings.Find(setting.key)->value.Toml(), setting.value.Toml()});
  }
  table.push_back({"merit", fmt::format("{:.3f}", start.merit), fmt::format("{:.3f}", best.merit)});
  return Print(fmt::format("{}\nWrote {}: put its lines at the top of a suite.",
                           AlignColumns(table), file.string()));
}

ExitStatus Terminal::Print(const FitResult& result, const std::filesystem::path& file) const {
  return Print(fmt::format(
      "{}\nThe recording could not determine:\n  {}\nWrote {}. Real beside simulated: {}",
      fmt::join(result.found, "\n"), fmt::join(result.undetermined, "\n  "), file.string(),
      result.picture.string()));
}

void Terminal::PrintReportPath(const std::filesystem::path& page) const {
  if (!page.empty()) {
    Print("Report: " + std::filesystem::absolute(page).string());
  }
}

void Terminal::Close() const {
  if (!console_.out.flush()) {
    throw std::runtime_error(
        "cannot write to the standard output. Make room there, and give the command again.");
  }
  mark_finished_();
}

}  // namespace stepbench
