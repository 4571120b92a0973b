#include "reports/html.h"

#include <set>

#include <yaml-cpp/binary.h>

#include "core/resource.h"
#include "reports/extra_table.h"
#include "reports/overlay_colours.h"
#include "reports/run_info.h"
#include "reports/summary_json.h"

namespace stepbench {

std::vector<Resource> ReportAssets();  // Defined by stepbench_embed.

namespace {

std::string_view ReportAsset(std::string_view name) {
  return FindResource(ReportAssets(), name).value();
}

std::string JpegUrl(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path);
  return "data:image/jpeg;base64," +
         YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

Json ExamplesJson(const std::filesystem::path& run, const std::vector<TrialRecord>& records) {
  Json examples = Json::array();
  std::set<std::string> shown;  // Conditions may share the picture of their control.
  for (const TrialRecord& record : records) {
    for (const Example& example : record.examples) {
      if (std::filesystem::exists(run / example.file) && shown.insert(example.file).second) {
        examples.push_back({{"experiment", record.experiment},
                            {"detector", record.detector},
                            {"condition", ConditionToJson(record.condition)},
                            {"trial", record.trial},
                            {"frame", example.frame},
                            {"control", example.control},
                            {"url", JpegUrl(run / example.file)}});
      }
    }
  }
  return examples;
}

Json LegendJson() {
  Json legend = Json::array();
  for (const OverlayColour& colour : {kFoundColour, kMissedColour, kFalseColour, kIgnoredColour}) {
    legend.push_back({{"meaning", colour.meaning}, {"rgb", colour.rgb}});
  }
  return legend;
}

Json JsonIfPresent(const std::filesystem::path& path) {
  return std::filesystem::exists(path) ? ReadJson(path, std::identity()) : Json();
}

// Without a "<", no text in the data can end the script element that holds it.
std::string ScriptSafe(const Json& json) {
  std::string safe;
  for (const char letter : JsonText(json)) {
    if (letter == '<') {
      safe += "\\u003c";
    } else {
      safe += letter;
    }
  }
  return safe;
}

}  // namespace

std::string ReportHtml(const std::filesystem::path& run, const std::vector<TrialRecord>& records,
                       const Summary& summary) {
  Json data = SummaryToJson(summary);
  data["height_key"] = kHeightKey;
  data["run"] = JsonIfPresent(run / kRunInfoFile);
  data["tables"] = JsonIfPresent(run / kExtraTablesFile);
  data["legend"] = LegendJson();
  data["examples"] = ExamplesJson(run, records);
  return fmt::format(
      fmt::runtime(ReportAsset("report.html")), fmt::arg("style", ReportAsset("report.css")),
      fmt::arg("data", ScriptSafe(data)), fmt::arg("chart_library", ReportAsset("chart.min.js")),
      fmt::arg("text", ReportAsset("text.js")), fmt::arg("charts", ReportAsset("charts.js")),
      fmt::arg("page", ReportAsset("page.js")));
}

}  // namespace stepbench
