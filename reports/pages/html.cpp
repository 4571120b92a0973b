#include "reports/pages/html.h"

#include <boost/algorithm/string/replace.hpp>

#include "reports/pages/overlay_colours.h"
#include "reports/pages/page.h"
#include "reports/pages/summary_json.h"
#include "reports/records/clips.h"
#include "reports/records/extra_table.h"
#include "reports/records/run_info.h"

namespace stepbench {

namespace {

// Adds to `images` those of the clip that it lacks, and returns their size.
std::size_t EmbedImages(const Json& clip, const std::filesystem::path& folder, Json& images) {
  std::size_t bytes = 0;
  for (const Json& frame : clip.at("frames")) {
    for (const Json& file : frame.at("files")) {
      const std::string name = file;
      const std::filesystem::path path = folder / std::filesystem::path(name).filename();
      if (!images.contains(name) && std::filesystem::is_regular_file(path)) {
        const std::string url =
            ImageUrl(ReadFile(path), path.extension() == ".png" ? "png" : "jpeg");
        bytes += url.size();
        images[name] = url;
      }
    }
  }
  return bytes;
}

// Takes clips until their images fill the page's allowance.
void AddClips(const std::filesystem::path& run, Json& data) {
  constexpr std::size_t kMostImageBytes = 4'000'000;
  data["clips"] = Json::array();
  data["images"] = Json::object();
  if (!std::filesystem::exists(run / kClipIndexFile)) {
    return;
  }
  ReadJson(run / kClipIndexFile, [&](const Json& clips) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < clips.size() && bytes < kMostImageBytes; ++i) {
      bytes += EmbedImages(clips.at(i), run / kClipFolder, data["images"]);
      data["clips"].push_back(clips.at(i));
    }
  });
}

// In the order of the rows.
void AddWorstStops(const Summary& summary, Json& rows) {
  for (int index = 0; const DetectorSummary& detector : summary.detectors) {
    for (const SummaryRow& row : detector.rows) {
      if (Json& json = rows[index++]; row.stop_margins) {
        const Stop& stop = row.stop_margins->worst;
        json["worst_stop"].update({{"warned", stop.warned},
                                   {"width_m", stop.width_m},
                                   {"way", stop.way_mm},
                                   {"hazard", stop.hazard_mm},
                                   {"marks", stop.marks_mm},
                                   {"seen_from", stop.seen_from_mm},
                                   {"rest", stop.rest_mm}});
      }
    }
  }
}

// From the bottom up.
Json LayersJson() {
  Json layers = Json::array();
  for (const OverlayColour& colour :
       {kUnscoredColour, kMissedColour, kIgnoredColour, kFalseColour, kFoundColour}) {
    layers.push_back({{"name", colour.name}, {"meaning", colour.meaning}, {"rgb", colour.rgb}});
  }
  return layers;
}

std::string PageScripts() {
  std::string scripts;
  for (const char* name : {"chart.min.js", "text.js", "plot.js", "heat_map.js", "charts.js",
                           "tables.js", "clips.js", "stops.js", "answer.js", "page.js"}) {
    scripts += fmt::format("<script>{}</script>\n", ReportAsset(name));
  }
  return scripts;
}

Json JsonIfPresent(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? ReadJson(path, std::identity()) : Json();
}

// Without a "<", no text in the data can end the script element that holds it.
std::string ScriptSafe(const Json& json) {
  return boost::replace_all_copy(JsonText(json), "<", "\\u003c");
}

}  // namespace

std::string ReportHtml(const std::filesystem::path& run, const Summary& summary) {
  Json data = SummaryToJson(summary);
  data["height_key"] = kHeightKey;
  data["run"] = JsonIfPresent(run / kRunInfoFile);
  data["tables"] = JsonIfPresent(run / kExtraTablesFile);
  data["run_folder"] = run.string();
  data["layers"] = LayersJson();
  AddClips(run, data);
  AddWorstStops(summary, data["rows"]);
  return fmt::format(fmt::runtime(ReportAsset("report.html")),
                     fmt::arg("style", ReportAsset("report.css")),
                     fmt::arg("data", ScriptSafe(data)), fmt::arg("scripts", PageScripts()));
}

}  // namespace stepbench
