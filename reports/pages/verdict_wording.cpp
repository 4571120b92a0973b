#include "reports/pages/verdict_wording.h"

#include <array>

#include <fmt/format.h>

namespace stepbench {

std::string VerdictHeadline(const Verdict& verdict) {
  if (!verdict.problems.empty()) {
    return "No verdict: incomplete or not comparable.";
  }
  const std::string checks =
      fmt::format("{} check{}", verdict.checks.size(), verdict.checks.size() == 1 ? "" : "s");
  const int failed = verdict.Count(Finding::kFailed);
  return failed > 0 ? fmt::format("Regression: {} of {} failed.", failed, checks)
                    : fmt::format("Passed: no regression in {}.", checks);
}

std::vector<VerdictSection> VerdictSections(const Verdict& verdict, int most_rows) {
  constexpr std::array kTitles = {std::pair(Finding::kFailed, "Failed"),
                                  std::pair(Finding::kUnsure, "Worse, but within chance"),
                                  std::pair(Finding::kBetter, "Better by more than the margin"),
                                  std::pair(Finding::kShown, "Times and requirements"),
                                  std::pair(Finding::kPassed, "Within the margin")};
  std::vector<VerdictSection> sections;
  for (const auto& [finding, title] : kTitles) {
    VerdictSection section{
        finding, title, {{"detector", "figure", "where", "base", "new", "change", "rule"}}};
    for (const Check& check : verdict.checks) {
      if (check.finding == finding && std::ssize(section.rows) <= most_rows) {
        section.rows.push_back({check.subject, check.figure, check.where, check.base, check.next,
                                check.change, check.rule});
      }
    }
    const int count = verdict.Count(finding);
    if (count > most_rows) {
      section.title += fmt::format(" (the first {} of {})", most_rows, count);
    }
    if (count > 0) {
      sections.push_back(std::move(section));
    }
  }
  return sections;
}

std::vector<std::string> VerdictRemarks(const Verdict& verdict) {
  std::vector<std::string> remarks = verdict.problems;
  remarks.insert(remarks.end(), verdict.notes.begin(), verdict.notes.end());
  return remarks;
}

}  // namespace stepbench
