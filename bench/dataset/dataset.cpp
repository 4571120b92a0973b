#include "bench/dataset/dataset.h"

#include "bench/dataset/course_json.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/json.h"
#include "core/io/table_file.h"

namespace stepbench {
namespace {

constexpr int kTrialFormat = 4;

// The bits of truth/masks/.
constexpr int kScoredBit = 1;
constexpr int kLipBit = 2;

Json TrialJson(const TrialSpec& spec, const SequenceTruth& truth) {
  Json json = {{"format", kTrialFormat},
               {"trial", spec.trial},
               {"control", spec.control},
               {"condition", ConditionToJson(spec.condition)},
               {"control_only", spec.unplayed},
               {"experiment", spec.experiment},
               {"experiment_index", spec.experiment_index},
               {"condition_index", spec.condition_index},
               {"control_index", spec.control_index},
               {"simulator_version", truth.simulator_version},
               {"height_m", truth.height_m},
               {"has_hazard", truth.has_hazard},
               {"confirm_s", truth.confirm_s},
               {"passable", truth.passable},
               {"stop_spacing_m", truth.long_drive},
               {"moves", truth.moves},
               {"skipped_over", truth.skipped_over},
               {"passages", truth.passages},
               {"drawn", ConditionToJson(truth.drawn)},
               {"tasks", Json::array()}};
  for (const Task task : truth.tasks) {
    json["tasks"].push_back(TaskName(task));
  }
  for (const FrameFacts& frame : truth.frames) {
    json["frames"].push_back({{"scored", frame.scored},
                              {"distance_m", frame.distance_m},
                              {"distant", frame.distant},
                              {"travelled_m", frame.travelled_m},
                              {"closing", frame.closing}});
  }
  json["course"] = CourseToJson(truth.course.value());
  return json;
}

template <typename Read>
auto ReadTrialJson(const std::filesystem::path& folder, const Read& read) {
  const std::filesystem::path path = folder / "truth/trial.json";
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kTrialFormat, path);
    return read(json);
  });
}

}  // namespace

void WriteSequence(StagedTrial& trial, const TrialSpec& spec, const std::filesystem::path& folder,
                   const Exports& exports) {
  SequenceWriter writer(folder, trial.calibration(), trial.zone());
  std::string poses = "# world_from_camera: timestamp tx ty tz qx qy qz qw\n";
  for (int index = 0; index < trial.FrameCount(); ++index) {
    const auto [frame, truth] = trial.Read(index, {.colour = true, .depth = true}, true);
    const std::string name = FrameFileName(index);
    writer.Add(frame);
    WriteImage(folder / "truth/labels" / name, truth->labels);
    WriteImage(folder / "truth/target" / name, truth->target);
    WriteImage(folder / "truth/keep_out" / name, truth->keep_out);
    WriteImage(folder / "truth/masks" / name,
               (truth->scored & kScoredBit) | (truth->lips & kLipBit));
    if (!truth->distant_target.empty()) {
      WriteImage(folder / "truth/distant" / name, truth->distant_target);
    }
    poses += PoseLine(frame.time_s, trial.ViewpointOf(index).view.world_from_camera);
  }
  WriteFile(folder / "groundtruth.txt", poses);
  WriteCameraFile(folder / "truth/camera.yaml", trial.ViewpointOf(0).view.camera);
  const KeepOutMap map = trial.Map();
  WriteImage(folder / "truth/map.png", map.cells);
  Json json = TrialJson(spec, trial.Truth());
  json["map"] = {{"origin_m", {map.origin_m.x(), map.origin_m.y()}},
                 {"cell_m", KeepOutMap::kCellM}};
  WriteJson(folder / "truth/trial.json", json);
  WriteExports(trial, exports, folder);
  writer.Finish();
}

TrialSpec ReadTrialSpec(const std::filesystem::path& folder) {
  return ReadTrialJson(folder, [](const Json& json) {
    return TrialSpec{.experiment = json.at("experiment"),
                     .experiment_index = json.at("experiment_index"),
                     .condition = ConditionFromJson(json.at("condition")),
                     .condition_index = json.at("condition_index"),
                     .control_index = json.at("control_index"),
                     .trial = json.at("trial"),
                     .control = json.at("control"),
                     .unplayed = json.at("control_only")};
  });
}

SavedSequence::SavedSequence(const std::filesystem::path& folder)
    : folder_(folder), frames_(folder) {
  truth_ = ReadTrialJson(folder_, [&](const Json& json) {
    SequenceTruth truth{.height_m = json.at("height_m").get<std::optional<double>>(),
                        .has_hazard = json.at("has_hazard"),
                        .confirm_s = json.at("confirm_s"),
                        .passable = json.at("passable"),
                        .long_drive = json.at("stop_spacing_m").get<std::optional<LongDrive>>(),
                        .simulator_version = json.at("simulator_version"),
                        .moves = json.value("moves", frames_.FrameCount() > 1),
                        .skipped_over = json.value("skipped_over", false),
                        .passages = json.value("passages", 0),
                        .drawn = ConditionFromJson(json.value("drawn", Json::object()))};
    for (const Json& task : json.at("tasks")) {
      truth.tasks.push_back(ParseTask(task.get<std::string>()));
    }
    for (int index = 0; index < frames_.FrameCount(); ++index) {
      const Json& frame = json.at("frames").at(index);
      truth.frames.push_back({frames_.Time(index), frame.at("scored"),
                              frame.at("distance_m").get<std::optional<double>>(),
                              frame.at("distant"), frame.at("travelled_m"),
                              frame.value("closing", false)});
    }
    if (json.contains("course")) {
      truth.course = CourseFromJson(json.at("course"));
      std::ignore = json.at("course").at("frames").at(frames_.FrameCount() - 1);
      map_origin_m_ = {json.at("map").at("origin_m").at(0).get<double>(),
                       json.at("map").at("origin_m").at(1).get<double>()};
    }
    return truth;
  });
}

void SavedSequence::ScoreAllAsKeepOut() {
  if (!truth_.course) {
    throw InputError("{} has no truth for the task keep-out. Generate it again.", folder_.string());
  }
  truth_.course->all_keep_out = true;
}

KeepOutMap SavedSequence::Map() const {
  return {ReadGreyImage(folder_ / "truth/map.png", "a map"), map_origin_m_};
}

Capture SavedSequence::Read(int index, Channels channels, bool with_truth) {
  Capture capture{.frame = frames_.ReadFrame(index, channels)};
  if (with_truth) {
    const auto read = [&](const char* kind, int type) {
      const std::filesystem::path path = folder_ / "truth" / kind / FrameFileName(index);
      cv::Mat image = ReadImage(path);
      RequireImageSize(image, calibration().camera.Size(), path);
      if (image.type() != type) {
        throw InputError("{} is {}, but must be {}. Generate the dataset again.", path.string(),
                         cv::typeToString(image.type()), cv::typeToString(type));
      }
      return image;
    };
    const cv::Mat masks = read("masks", CV_8UC1);
    capture.truth = {.labels = read("labels", CV_8UC1),
                     .target = read("target", CV_16UC1),
                     .lips = (masks & kLipBit) != 0,
                     .scored = (masks & kScoredBit) != 0};
    if (truth_.course) {
      capture.truth->keep_out = read("keep_out", CV_8UC1);
    }
    if (truth_.frames[index].distant) {
      capture.truth->distant_target = read("distant", CV_16UC1);
    }
  }
  return capture;
}

}  // namespace stepbench
