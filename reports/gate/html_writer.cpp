#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <yaml-cpp/binary.h>

#include "reports/gate/escape.h"
#include "reports/gate/wording.h"
#include "reports/gate/writers.h"
#include "reports/overlay_colours.h"

namespace stepbench {
namespace {

constexpr std::string_view kVerdictHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>stepbench compare</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
summary { font-size: 1.2rem; font-weight: 600; margin: 1.2rem 0 .4rem; cursor: pointer; }
.table { overflow-x: auto; }
table { border-collapse: collapse; white-space: nowrap; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem 1.2rem .2rem 0; text-align: left; border-bottom: 1px solid #8884; }
.pair { display: flex; flex-wrap: wrap; gap: .6rem; }
figure { margin: 0; flex: 0 1 26rem; }
img { width: 100%; display: block; }
pre { background: #8882; padding: .5rem; white-space: pre-wrap; user-select: all; }
i { display: inline-block; width: .8em; height: .8em; margin-right: .3em; }
</style>
)";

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
      "<details{}><summary>{}</summary><div class=\"table\"><table>\n{}</table></div></details>\n",
      open ? " open" : "", section.title, rows);
}

std::string SideHtml(std::string_view side, const std::string& jpeg) {
  if (jpeg.empty()) {
    return "";
  }
  return fmt::format(
      R"(<figure><img alt="{0}" src="data:image/jpeg;base64,{1}"><figcaption>{0}</figcaption></figure>)",
      side, YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(jpeg.data()), jpeg.size()));
}

std::string WorseFramesHtml(const std::vector<WorseFrame>& frames) {
  std::string html = "<h2>Frames that got worse</h2>\n<p>";
  for (const OverlayColour& colour : {kFoundColour, kMissedColour, kFalseColour, kIgnoredColour}) {
    html += fmt::format(R"(<i style="background: rgb({});"></i>{} &emsp;)",
                        fmt::join(colour.rgb, " "), colour.meaning);
  }
  html += "</p>\n";
  for (const WorseFrame& frame : frames) {
    html += fmt::format("<h4>{}</h4>\n<div class=\"pair\">{}{}</div>\n", MarkupText(frame.caption),
                        SideHtml("Base", frame.base_jpeg), SideHtml("New", frame.next_jpeg));
    std::vector<std::string> words = frame.replay;
    std::ranges::transform(words, words.begin(), ShellArgument);
    if (!words.empty()) {
      html += fmt::format("<pre>{}</pre>\n", MarkupText(fmt::to_string(fmt::join(words, " "))));
    }
  }
  return html;
}

}  // namespace

std::string VerdictHtml(const Verdict& verdict, const std::vector<WorseFrame>& frames) {
  std::string html = fmt::format("{}<h1>{}</h1>\n", kVerdictHead, VerdictHeadline(verdict));
  for (const std::string& remark : VerdictRemarks(verdict)) {
    html += fmt::format("<p>{}</p>\n", MarkupText(remark));
  }
  for (const VerdictSection& section : VerdictSections(verdict, std::numeric_limits<int>::max())) {
    html += SectionHtml(section);
  }
  return html + (frames.empty() ? "" : WorseFramesHtml(frames)) + "</html>\n";
}

}  // namespace stepbench
