// A verdict for a terminal, a pull request and a CI server.

#include <algorithm>

#include <fmt/format.h>

#include "reports/pages/escape.h"
#include "reports/pages/text_table.h"
#include "reports/pages/verdict_pages.h"
#include "reports/pages/verdict_wording.h"

namespace stepbench {
namespace {

constexpr int kMostRowsInBrief = 40;  // Keeps the Markdown within the size of a comment.

// The detector stands above its rows, which keeps them narrow.
std::string SectionText(VerdictSection section) {
  std::vector<std::string> subjects;
  for (std::vector<std::string>& row : section.rows) {
    std::ranges::transform(row, row.begin(), PrintableText);
    subjects.push_back(row.front());
    row.erase(row.begin());
  }
  std::string text;
  for (std::size_t first = 1, end = 1; first < subjects.size(); first = end) {
    std::vector<std::vector<std::string>> rows = {section.rows.front()};
    for (; end < subjects.size() && subjects[end] == subjects[first]; ++end) {
      rows.push_back(section.rows[end]);
    }
    for (std::vector<std::string>& row : rows) {
      row.front().insert(0, "  ");
    }
    text += fmt::format("{} - {}\n{}\n", section.title, subjects[first], AlignColumns(rows));
  }
  return text;
}

std::string MarkdownTable(const VerdictSection& section) {
  std::string table;
  for (std::vector<std::string> row : section.rows) {
    std::ranges::transform(row, row.begin(), MarkdownText);
    const bool headings = table.empty();
    table += fmt::format("| {} |\n", fmt::join(row, " | "));
    table += headings ? "|---|---|---|--:|--:|--:|---|\n" : "";
  }
  return table;
}

std::string JunitCase(const std::string& group, const std::string& name, const std::string& body) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n",
                     MarkupText(group), MarkupText(name), body);
}

std::string JunitCase(const Check& check) {
  const std::string values =
      check.base.empty() ? check.next
                         : fmt::format("{} to {}, {}", check.base, check.next, check.change);
  const std::string message = MarkupText(fmt::format("{} ({})", values, check.rule));
  return JunitCase(check.subject, fmt::format("{}, {}", check.figure, check.where),
                   check.finding == Finding::kFailed
                       ? fmt::format(R"(<failure message="{0}">{0}</failure>)", message)
                       : fmt::format("<system-out>{}</system-out>", message));
}

}  // namespace

std::string VerdictText(const Verdict& verdict) {
  std::string text;
  std::vector<VerdictSection> sections = VerdictSections(verdict, kMostRowsInBrief);
  std::ranges::reverse(sections);  // The end is what stays on the screen.
  for (const VerdictSection& section : sections) {
    text += section.finding == Finding::kPassed ? "" : SectionText(section);
  }
  for (const std::string& remark : VerdictRemarks(verdict)) {
    text += PrintableText(remark) + '\n';
  }
  return text + VerdictHeadline(verdict) + '\n';
}

std::string VerdictMarkdown(const Verdict& verdict) {
  std::string text = fmt::format("## stepbench\n\n**{}**\n", VerdictHeadline(verdict));
  for (const std::string& remark : VerdictRemarks(verdict)) {
    // A remark may start with a name, which at the start of a line could open a list.
    text += fmt::format("\nNote: {}\n", MarkdownText(remark));
  }
  for (const VerdictSection& section : VerdictSections(verdict, kMostRowsInBrief)) {
    if (section.finding != Finding::kPassed) {
      text += fmt::format("\n### {}\n\n{}", section.title, MarkdownTable(section));
    }
  }
  return text;
}

std::string VerdictJunit(const Verdict& verdict) {
  std::string cases;
  for (int number = 1; const std::string& problem : verdict.problems) {
    cases += JunitCase("stepbench", fmt::format("complete and comparable ({})", number++),
                       fmt::format(R"(<error message="{0}">{0}</error>)", MarkupText(problem)));
  }
  for (const Check& check : verdict.checks) {
    cases += JunitCase(check);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0}>
{1}  </testsuite>
</testsuites>
)",
                     fmt::format(R"(name="stepbench" tests="{}" failures="{}" errors="{}")",
                                 verdict.problems.size() + verdict.checks.size(),
                                 verdict.Count(Finding::kFailed), verdict.problems.size()),
                     cases);
}

}  // namespace stepbench
