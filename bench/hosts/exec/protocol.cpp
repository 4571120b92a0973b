#include "bench/hosts/exec/protocol.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/hosts/marks_json.h"
#include "core/io/json.h"
#include "core/os/subprocess.h"

namespace stepbench {
namespace {

// One JSON object from the detector. A key whose value is null counts as absent.
class DetectorLine {
 public:
  explicit DetectorLine(const std::string& line) : line_(line) {
    constexpr int kDeepest = 32;  // Copying JSON is recursive.
    const auto limit_depth = [&](int depth, Json::parse_event_t, Json&) {
      Require(depth < kDeepest, "it is nested too deeply");
      return true;
    };
    json_ = Json::parse(line, limit_depth, /*allow_exceptions=*/false);
    Require(json_.is_object(),
            "each line must be one JSON object, with finite numbers (logs go to standard error)");
  }

  void Require(bool holds, std::string_view rule) const {
    if (!holds) {
      throw SubprocessError(fmt::format("wrote {}, but {}", QuotedStart(line_), rule));
    }
  }

  [[nodiscard]] Json Get(const char* key, const Json& fallback = nullptr) const {
    return json_.contains(key) && !json_.at(key).is_null() ? json_.at(key) : fallback;
  }

  [[nodiscard]] bool Flag(const char* key) const {
    const Json value = Get(key, false);
    Require(value.is_boolean(), fmt::format(R"("{}" must be true or false)", key));
    return value.get<bool>();
  }

  [[nodiscard]] std::optional<double> Number(const char* key) const {
    const Json value = Get(key);
    Require(value.is_null() || IsMeasure(value),
            fmt::format(R"("{}" must be null or a number within 1e9)", key));
    return value.get<std::optional<double>>();
  }

  // Larger numbers stand for infinity, and would overflow the sums of a report.
  [[nodiscard]] static bool IsMeasure(const Json& value) {
    return value.is_number() && std::abs(value.get<double>()) <= 1e9;
  }

 private:
  std::string line_;
  Json json_;
};

std::vector<Step> StepsOfAnswer(const DetectorLine& answer) {
  constexpr std::string_view kRule = R"("steps" must be a list such as [{"height_m": 0.02}])";
  const Json listed = answer.Get("steps", Json::array());
  answer.Require(listed.is_array(), kRule);
  std::vector<Step> steps;
  for (const Json& step : listed) {
    answer.Require(step.contains("height_m") && DetectorLine::IsMeasure(step.at("height_m")),
                   kRule);
    steps.push_back({step.at("height_m").get<double>()});
  }
  if (const auto height_m = answer.Number("height_m"); height_m && steps.empty()) {
    steps.push_back({*height_m});
  }
  return steps;
}

}  // namespace

DetectorInfo ParseGreeting(const std::string& line) {
  const DetectorLine greeting(line);
  const Json task = greeting.Get("task");
  greeting.Require(task == "step-edge" || task == "obstacle" || task == "keep-out",
                   R"("task" must be "step-edge", "obstacle" or "keep-out")");
  DetectorInfo info{.task = ParseTask(task.get<std::string>()),
                    .stateless = greeting.Flag("stateless")};

  constexpr std::string_view kRule = R"("inputs" must be a list of "rgb", "depth" or both)";
  const Json inputs = greeting.Get("inputs", Json::array({"rgb", "depth"}));
  greeting.Require(inputs.is_array(), kRule);
  for (const Json& input : inputs) {
    greeting.Require(input == "rgb" || input == "depth", kRule);
    (input == "rgb" ? info.inputs.colour : info.inputs.depth) = true;
  }
  return info;
}

std::optional<std::vector<std::string>> OptionsOfGreeting(const std::string& line) {
  const DetectorLine greeting(line);
  const Json names = greeting.Get("options");
  greeting.Require(
      names.is_null() || (names.is_array() && std::ranges::all_of(names, &Json::is_string)),
      R"("options" must be a list of names)");
  return names.get<std::optional<std::vector<std::string>>>();
}

std::string SequenceMessage(const Calibration& calibration, const Zone& zone,
                            const Condition& options) {
  std::array<double, 16> mount = {};
  Eigen::Matrix<double, 4, 4, Eigen::RowMajor>::Map(mount.data()) =
      calibration.base_from_camera.matrix();
  const Intrinsics& camera = calibration.camera;
  const std::span<const double> coefficients = camera.Coefficients();
  const Json sequence = {{"width", camera.width_px},
                         {"height", camera.height_px},
                         {"fx", camera.fx_px},
                         {"fy", camera.fy_px},
                         {"cx", camera.cx_px},
                         {"cy", camera.cy_px},
                         {"lens", camera.Lens().name},
                         {"distortion", std::vector(coefficients.begin(), coefficients.end())},
                         {"base_from_camera", mount},
                         {"range_m", zone.range_m},
                         {"region", zone.region},
                         {"options", ConditionToJson(options)}};
  return JsonText({{"sequence", sequence}}) + "\n";
}

std::string FrameMessage(const Frame& frame, const FramePaths& paths) {
  Json json = {{"time_s", frame.time_s}};
  if (!paths.rgb.empty()) {
    json["rgb"] = paths.rgb.string();
  }
  if (!paths.depth.empty() && frame.depth) {
    json["depth"] = paths.depth.string();
    json["depth_scale"] = frame.depth->counts_per_m;
  }
  const PlanarPose& pose = frame.odom_from_base;
  const Eigen::Vector3d& down = frame.down_in_camera;
  json["odometry"] = {pose.x_m, pose.y_m, pose.yaw_rad};
  json["gravity"] = {down.x(), down.y(), down.z()};
  json[paths.mask.empty() ? "folder" : "mask"] =
      (paths.mask.empty() ? paths.folder : paths.mask).string();
  if (!paths.stages.empty()) {
    json["stages"] = paths.stages.string();
  }
  return JsonText({{"frame", json}}) + "\n";
}

Prediction ParseAnswer(const std::string& line) {
  const DetectorLine answer(line);
  const std::optional<double> own_time_ms = answer.Number("time_ms");
  answer.Require(own_time_ms.value_or(0) >= 0, R"("time_ms" must not be negative)");
  return {.detection = {.distance_m = answer.Number("distance_m"),
                        .steps = StepsOfAnswer(answer),
                        .skipped = answer.Flag("skipped")},
          .own_time_ms = own_time_ms};
}

Prediction ParseMarksAnswer(const std::string& line, const FramePaths& paths, cv::Size size) {
  // To parse so many would take seconds.
  if (line.size() > (1 << 25) || std::ranges::count(line, '[') > 1'000'000) {
    return Prediction::Failed(size, "answered with millions of numbers. Thin them to a grid.");
  }
  // Python writes these, though JSON has no such numbers.
  for (const char* word : {"NaN", "Infinity"}) {
    if (line.starts_with('{') && line.find(word) != std::string::npos && !Json::accept(line)) {
      return Prediction::Failed(
          size, fmt::format(
                    "answered with {}, but points must be finite. Leave out pixels without depth.",
                    word));
    }
  }
  Prediction prediction = ParseAnswer(line);
  try {
    const Json answer = ParseJson(line);
    if (!answer.contains("points") && !answer.contains("grid") && !answer.contains("skipped")) {
      throw InputError(
          R"(it must have "points" or a "grid". For clear ground, give {{"points": []}})");
    }
    ReadMarks(answer, paths.folder, prediction.detection);
  } catch (const InputError& error) {
    return Prediction::Failed(size,
                              fmt::format("wrote {}, but {}", QuotedStart(line), error.what()));
  }
  return prediction;
}

std::string QuotedStart(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::string start(text.substr(0, kLongest));
  std::ranges::replace(start, '\0', ' ');  // It would end the message of an exception.
  return fmt::format("`{}{}`", start, text.size() > kLongest ? "..." : "");
}

}  // namespace stepbench
