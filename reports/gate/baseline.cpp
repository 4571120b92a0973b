#include "reports/gate/baseline.h"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string>
#include <vector>

#include "core/io/json.h"
#include "reports/records/run_info_json.h"

namespace stepbench {
namespace {

constexpr int kBaselineFormat = 1;

// "3/4 0/1*20": each trial's count and total, with the length of any run of equal ones.
std::string TrialsText(const std::vector<Share>& trials) {
  std::vector<std::string> words;
  for (auto first = trials.begin(); first != trials.end();) {
    const auto end = std::find_if(first, trials.end(), [&](const Share& share) {
      return share.count != first->count || share.total != first->total;
    });
    words.push_back(fmt::format("{}/{}", first->count, first->total) +
                    (end - first > 1 ? fmt::format("*{}", end - first) : ""));
    first = end;
  }
  return fmt::to_string(fmt::join(words, " "));
}

// A few bytes can stand for any number of trials, so the file as a whole has a limit.
struct BaselineFile {
  std::filesystem::path path;
  int shares_left = 20'000'000;
};

// Removes a number and the mark after it from the start of `text`, if they are there.
bool TakeNumber(std::string_view& text, auto& number, char mark) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  if (error != std::errc() || !text.starts_with(mark)) {
    return false;
  }
  text.remove_prefix(1);
  return true;
}

std::vector<Share> ParseTrials(const std::string& text, BaselineFile& file) {
  std::vector<Share> trials;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::string whole = word + (word.find('*') == std::string::npos ? "*1 " : " ");
    std::string_view rest = whole;
    Share share;
    int repeats = 0;
    if (!TakeNumber(rest, share.count, '/') || !TakeNumber(rest, share.total, '*') ||
        !TakeNumber(rest, repeats, ' ') || share.count < 0 || share.total < 0 || repeats < 1) {
      throw InputError(R"({} is damaged: "{}" is not COUNT/TOTAL. Make the baseline again.)",
                       file.path.string(), word);
    }
    file.shares_left -= repeats;
    if (file.shares_left < 0) {
      throw InputError("{} holds more than {} figures of single trials. Gate a smaller suite.",
                       file.path.string(), BaselineFile().shares_left);
    }
    trials.insert(trials.end(), repeats, share);
  }
  return trials;
}

Json GateRowJson(const GateRow& row) {
  Json figures = Json::object();
  for (const auto& [figure, trials] : row.figures) {
    figures[std::string(InfoOf(figure).key)] = TrialsText(trials);
  }
  return {{"control", row.control},
          {"index", row.index},
          {"condition", ConditionToJson(row.condition)},
          {"applicable", row.applicable},
          {"figures", figures}};
}

GateRow ParseGateRow(const Json& json, BaselineFile& file) {
  GateRow row{json.at("control"), json.at("index"), ConditionFromJson(json.at("condition")),
              json.at("applicable")};
  for (const FigureInfo& info : kFigures) {
    if (const std::string key(info.key); json.at("figures").contains(key)) {
      row.figures[info.figure] = ParseTrials(json.at("figures").at(key), file);
    }
  }
  return row;
}

Json GateEntryJson(const GateEntry& entry) {
  Json json = {{"experiment", entry.experiment}, {"detector", entry.detector},
               {"task", TaskName(entry.task)},   {"median_ms", entry.median_ms},
               {"p95_ms", entry.p95_ms},         {"min_heights", Json::array()},
               {"rows", Json::array()}};
  if (const auto& time = entry.time) {
    json["time"] = {{"against", time->against},
                    {"sequences", time->sequences},
                    {"ratio", time->ratio},
                    {"low", time->low},
                    {"high", time->high},
                    {"p95_ratio", time->p95_ratio},
                    {"p95_chance", time->p95_chance}};
  }
  for (const GateHeight& height : entry.heights) {
    json["min_heights"].push_back({{"condition", ConditionToJson(height.condition)},
                                   {"status", height.status},
                                   {"at_most_m", height.at_most_m}});
  }
  for (const GateSpeed& speed : entry.speeds) {
    json["safe_speeds"].push_back({{"condition", ConditionToJson(speed.condition)},
                                   {"status", speed.status},
                                   {"speed_mps", speed.speed_mps}});
  }
  for (const GateRow& row : entry.rows) {
    json["rows"].push_back(GateRowJson(row));
  }
  return json;
}

GateEntry ParseGateEntry(const Json& json, BaselineFile& file) {
  const auto number = [](const Json& value) { return value.get<std::optional<double>>(); };
  GateEntry entry{.experiment = json.at("experiment"),
                  .detector = json.at("detector"),
                  .task = ParseTask(json.at("task").get<std::string>()),
                  .median_ms = number(json.at("median_ms")),
                  .p95_ms = number(json.value("p95_ms", Json()))};
  if (json.contains("time")) {
    const Json& time = json.at("time");
    entry.time = TimeRatio{time.at("against"),           time.at("sequences"),
                           number(time.at("ratio")),     number(time.at("low")),
                           number(time.at("high")),      number(time.value("p95_ratio", Json())),
                           time.value("p95_chance", 1.0)};
  }
  for (const Json& height : json.at("min_heights")) {
    entry.heights.push_back({ConditionFromJson(height.at("condition")), height.at("status"),
                             number(height.at("at_most_m"))});
  }
  for (const Json& speed : json.value("safe_speeds", Json::array())) {
    entry.speeds.push_back({ConditionFromJson(speed.at("condition")), speed.at("status"),
                            number(speed.at("speed_mps"))});
  }
  for (const Json& row : json.at("rows")) {
    entry.rows.push_back(ParseGateRow(row, file));
  }
  return entry;
}

}  // namespace

void SaveBaseline(const std::filesystem::path& file, const Snapshot& snapshot) {
  Json detectors = Json::array();
  for (const GateEntry& entry : snapshot.entries) {
    detectors.push_back(GateEntryJson(entry));
  }
  WriteJson(file, {{"format", kBaselineFormat},
                   {"simulator_version", snapshot.simulator_version},
                   {"experiments", snapshot.experiments},
                   {"detectors", detectors}});
}

GateInput ReadRunOrBaseline(const std::filesystem::path& path) {
  if (std::filesystem::is_directory(path)) {
    return ReadRun(path);
  }
  if (!std::filesystem::exists(path)) {
    throw InputError("{} does not exist. Name a run's folder or a baseline.", path.string());
  }
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kBaselineFormat, path);
    GateInput input{path, {json.at("simulator_version"), json.at("experiments")}};
    BaselineFile file{path};
    for (const Json& entry : json.at("detectors")) {
      input.snapshot.entries.push_back(ParseGateEntry(entry, file));
    }
    return input;
  });
}

}  // namespace stepbench
