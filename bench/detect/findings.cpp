#include "bench/detect/findings.h"

#include <algorithm>
#include <cctype>
#include <span>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "reports/pages/csv.h"
#include "reports/pages/escape.h"
#include "reports/pages/page.h"

namespace stepbench {
namespace {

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

std::string FindingsSentence(const std::vector<FrameFinding>& findings, std::size_t frames) {
  const auto has_failed = [](const FrameFinding& one) { return !one.prediction.failure.empty(); };
  std::string text =
      fmt::format("Examined {} of {} frames, and marked something in {}.", findings.size(), frames,
                  std::ranges::count_if(findings, &FrameFinding::marked_px));
  if (const auto failed = std::ranges::find_if(findings, has_failed); failed != findings.end()) {
    text += fmt::format(" Frames that failed: {}, the first being {}: {}",
                        std::ranges::count_if(findings, has_failed), failed->name,
                        failed->prediction.failure);
  }
  return text;
}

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
    items +=
        fmt::format("<li>{}</li>", boost::replace_all_copy(MarkupText(note), R"(\x0a)", "<br>"));
  }
  const int most_px = MostMarked(findings, 1).front()->marked_px;
  std::string bars;
  int bar_count = 0;
  for (const FrameFinding* finding : MostMarked(findings, kMostBars)) {
    const double share = static_cast<double>(finding->marked_px) / std::max(1, most_px);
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
  return PlainPage("findings.html", title, fmt::arg("notes", items),
                   fmt::arg("bar_count", bar_count), fmt::arg("bars", bars),
                   fmt::arg("most_px", most_px), fmt::arg("figures", figures));
}

}  // namespace stepbench
