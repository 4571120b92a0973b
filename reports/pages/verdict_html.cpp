#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "reports/pages/escape.h"
#include "reports/pages/overlay_colours.h"
#include "reports/pages/page.h"
#include "reports/pages/verdict_pages.h"
#include "reports/pages/verdict_wording.h"

namespace stepbench {
namespace {

std::string SectionHtml(const VerdictSection& section) {
  std::string rows;
  for (const std::vector<std::string>& row : section.rows) {
    const char* tag = rows.empty() ? "th" : "td";
    rows += "<tr>";
    for (const std::string& cell : row) {
      rows += fmt::format("<{0}>{1}</{0}>", tag, MarkupText(cell));
    }
    rows += "</tr>\n";
  }
  const bool open = section.finding == Finding::kFailed || section.finding == Finding::kShown;
  return fmt::format(
      "<details{}><summary>{}</summary><div class=\"scroll "
      "checks\"><table>\n{}</table></div></details>\n",
      open ? " open" : "", section.title, rows);
}

std::string SideHtml(std::string_view side, const std::string& jpeg) {
  if (jpeg.empty()) {
    return "";
  }
  return fmt::format(R"(<figure><img alt="{0}" src="{1}"><figcaption>{0}</figcaption></figure>)",
                     side, ImageUrl(jpeg, "jpeg"));
}

std::string WorseFramesHtml(const std::vector<WorseFrame>& frames) {
  std::string html = "<section><h2>Frames that got worse</h2>\n<p>";
  for (const OverlayColour& colour : {kFoundColour, kMissedColour, kFalseColour, kIgnoredColour}) {
    html += fmt::format(R"(<span class="swatch" style="background: rgb({});"></span>{} &emsp;)",
                        fmt::join(colour.rgb, " "), colour.meaning);
  }
  html += "</p>\n";
  for (const WorseFrame& frame : frames) {
    html +=
        fmt::format("<h3>{}</h3>\n<div class=\"frames\">{}{}</div>\n", MarkupText(frame.caption),
                    SideHtml("Base", frame.base_jpeg), SideHtml("New", frame.next_jpeg));
    std::vector<std::string> words = frame.replay;
    std::ranges::transform(words, words.begin(), ShellArgument);
    if (!words.empty()) {
      html += fmt::format("<pre>{}</pre>\n", MarkupText(fmt::to_string(fmt::join(words, " "))));
    }
  }
  return html + "</section>";
}

}  // namespace

std::string VerdictHtml(const Verdict& verdict, const std::vector<WorseFrame>& frames) {
  std::string html =
      fmt::format(R"(<section id="answer"><p class="lead">{}</p>)", VerdictHeadline(verdict));
  for (const std::string& remark : VerdictRemarks(verdict)) {
    html += fmt::format("<p>{}</p>\n", MarkupText(remark));
  }
  for (const VerdictSection& section : VerdictSections(verdict, std::numeric_limits<int>::max())) {
    html += SectionHtml(section);
  }
  return PageAround("stepbench compare",
                    html + "</section>" + (frames.empty() ? "" : WorseFramesHtml(frames)));
}

}  // namespace stepbench
