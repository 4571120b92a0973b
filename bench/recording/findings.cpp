#include "bench/recording/findings.h"

#include <algorithm>
#include <cctype>
#include <span>

#include <fmt/format.h>

#include "reports/csv.h"
#include "reports/gate/escape.h"

namespace stepbench {
namespace {

constexpr std::string_view kFindingsPage = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ max-width: 1320px; margin: auto; padding: 24px; font: 15px/1.5 system-ui, sans-serif;
       color: #1c2430; overflow-wrap: anywhere; }}
svg {{ width: 100%; height: 140px; background: #f5f6f8; fill: #0072b2; }}
.frames {{ display: grid; gap: 20px; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); }}
figure {{ margin: 0; }} img {{ width: 100%; }} figcaption {{ font-size: 13px; color: #5c6776; }}
</style>
<h1>{title}</h1>
<ul>{notes}</ul>
<h2>Marked pixels, from the first frame to the last</h2>
<svg viewBox="0 0 {bar_count} 1" preserveAspectRatio="none">{bars}</svg>
<p>The top is {most_px} pixels. A bar opens its overlay. <a href="frames.csv">frames.csv</a> has
every frame. Nothing here is checked against truth: <code>stepbench score</code> does that.</p>
<h2>The most marked frame of each part of the recording</h2>
<div class="frames">{figures}</div>
</html>
)";

// The most marked frame of each of up to `parts` equal parts.
std::vector<const FrameFinding*> MostMarked(std::span<const FrameFinding> findings,
                                            std::size_t parts) {
  parts = std::min(parts, findings.size());
  std::vector<const FrameFinding*> chosen;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t first = part * findings.size() / parts;
    const auto within = findings.subspan(first, (part + 1) * findings.size() / parts - first);
    chosen.push_back(&*std::ranges::max_element(within, {}, &FrameFinding::marked_px));
  }
  return chosen;
}

std::string OverlayAddress(const FrameFinding& finding) {
  std::string address = "overlays/";
  for (const char letter : finding.name) {
    const auto byte = static_cast<unsigned char>(letter);
    address += std::isalnum(byte) != 0 || letter == '.' || letter == '_' || letter == '-'
                   ? std::string(1, letter)
                   : fmt::format("%{:02X}", byte);
  }
  return address + ".jpg";
}

std::string FindingCaption(const FrameFinding& finding) {
  const Detection& detection = finding.prediction.detection;
  std::string caption = fmt::format("{}: {} pixels", finding.name, finding.marked_px);
  if (detection.distance_m) {
    caption += fmt::format(", {:.2f} m away", *detection.distance_m);
  }
  for (const Step& step : detection.steps) {
    caption += fmt::format(", a step of {:+.1f} cm", 100 * step.height_m);
  }
  return MarkupText(caption);
}

std::string NumberCell(std::optional<double> number) {
  return number ? fmt::format("{:.4f}", *number) : "";
}

}  // namespace

std::string FindingsCsv(const std::vector<FrameFinding>& findings) {
  std::string csv =
      "frame,name,time_s,x_m,y_m,yaw_rad,marked_px,distance_m,height_m,time_ms,failure\n";
  for (const auto& [index, name, time_s, pose, marked_px, prediction] : findings) {
    const Detection& detection = prediction.detection;
    csv += fmt::format(
        "{},{},{:.6f},{},{},{},{},{},{}\n", index, CsvText(name), time_s,
        pose ? fmt::format("{:.6f},{:.6f},{:.6f}", pose->x_m, pose->y_m, pose->yaw_rad) : ",,",
        marked_px, NumberCell(detection.distance_m),
        detection.steps.empty() ? "" : NumberCell(detection.steps.front().height_m),
        NumberCell(prediction.time_ms), CsvText(prediction.failure));
  }
  return csv;
}

std::string FindingsHtml(const std::string& title, const std::vector<std::string>& notes,
                         const std::vector<FrameFinding>& findings) {
  constexpr std::size_t kMostBars = 400;
  constexpr std::size_t kMostFigures = 12;
  std::string items;
  for (const std::string& note : notes) {
    items += fmt::format("<li>{}</li>", MarkupText(note));
  }
  const int most_px = std::max(1, MostMarked(findings, 1).front()->marked_px);
  std::string bars;
  int bar_count = 0;
  for (const FrameFinding* finding : MostMarked(findings, kMostBars)) {
    const double share = static_cast<double>(finding->marked_px) / most_px;
    bars += fmt::format(
        R"(<a href="{}"><rect x="{}" y="{:.3f}" width=".9" height="1"><title>{}</title></rect></a>)",
        OverlayAddress(*finding), bar_count++, 1 - share, FindingCaption(*finding));
  }
  std::string figures;
  for (const FrameFinding* finding : MostMarked(findings, kMostFigures)) {
    if (finding->prediction.failure.empty()) {
      figures += fmt::format(
          R"(<figure><a href="{0}"><img src="{0}" alt=""></a><figcaption>{1}</figcaption></figure>)",
          OverlayAddress(*finding), FindingCaption(*finding));
    }
  }
  return fmt::format(kFindingsPage, fmt::arg("title", MarkupText(title)), fmt::arg("notes", items),
                     fmt::arg("bar_count", bar_count), fmt::arg("bars", bars),
                     fmt::arg("most_px", most_px), fmt::arg("figures", figures));
}

}  // namespace stepbench
