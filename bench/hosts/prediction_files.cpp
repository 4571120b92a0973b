#include "bench/hosts/prediction_files.h"

#include <utility>

#include "bench/hosts/marks_json.h"
#include "bench/hosts/score_range.h"
#include "core/io/image_file.h"
#include "core/io/json.h"
#include "core/io/recording/image_list.h"

namespace stepbench {
namespace {

Json StepJson(const Step& step) {
  Json json = {{"height_m", step.height_m}};
  if (step.height_stddev_m) {
    json["height_stddev_m"] = step.height_stddev_m;
  }
  for (const Eigen::Vector3d& point : step.edge_in_base) {
    json["edge_in_base_m"].push_back({point.x(), point.y(), point.z()});
  }
  return json;
}

Step StepOf(const Json& json) {
  Step step{.height_m = json.at("height_m"),
            .height_stddev_m = json.value("height_stddev_m", std::optional<double>())};
  for (const Json& point : json.value("edge_in_base_m", Json::array())) {
    step.edge_in_base.emplace_back(point.at(0).get<double>(), point.at(1).get<double>(),
                                   point.at(2).get<double>());
  }
  return step;
}

Json PredictionJson(const Prediction& prediction) {
  Json json = {{"steps", Json::array()},
               {"distance_m", prediction.detection.distance_m},
               {"time_ms", prediction.time_ms}};
  for (const Step& step : prediction.detection.steps) {
    json["steps"].push_back(StepJson(step));
  }
  for (const Eigen::Vector2f& point : prediction.detection.points_in_base) {
    json["points"].push_back({point.x(), point.y()});
  }
  if (prediction.own_time_ms) {
    json["own_time_ms"] = prediction.own_time_ms;
  }
  if (prediction.detection.skipped) {
    json["skipped"] = true;
  }
  if (!prediction.failure.empty()) {
    json["failure"] = prediction.failure;
  }
  return json;
}

Prediction PredictionOf(const std::filesystem::path& folder, const Json& json) {
  const std::optional<double> none;
  Prediction prediction{.detection = {.distance_m = json.value("distance_m", none),
                                      .skipped = json.value("skipped", false)},
                        .time_ms = json.value("time_ms", none),
                        .own_time_ms = json.value("own_time_ms", none),
                        .failure = json.value("failure", "")};
  for (const Json& step : json.value("steps", Json::array())) {
    prediction.detection.steps.push_back(StepOf(step));
  }
  try {
    ReadMarks(json, folder, prediction.detection);
  } catch (const InputError& error) {
    prediction.failure = error.what();
  }
  return prediction;
}

cv::Mat1b ReadScoreImage(const std::filesystem::path& path) {
  cv::Mat image = ReadGreyImage(path, "scores");
  if (image.depth() != CV_8U) {
    throw InputError("{} is {}, but scores are 8-bit, positive from {}. Save it so.", path.string(),
                     cv::typeToString(image.type()), kPositiveScore);
  }
  return image;
}

std::vector<Prediction> ReadPredictionDetails(const std::filesystem::path& folder) {
  std::vector<Prediction> details;
  if (const auto path = folder / "detections.json"; std::filesystem::exists(path)) {
    ReadJson(path, [&](const Json& json) {
      std::ranges::transform(json.at("frames"), std::back_inserter(details),
                             std::bind_front(PredictionOf, folder));
    });
  }
  return details;
}

class SavedPredictor final : public Predictor {
 public:
  explicit SavedPredictor(const SavedAnswers& answers)
      : answers_(answers), details_(ReadPredictionDetails(answers.folder)) {}

  void Start(const Calibration& calibration, const Zone& /*zone*/) override {
    size_ = calibration.camera.Size();
  }

  Prediction Predict(const Frame& /*frame*/, int index, const Watch& /*watch*/) override {
    Prediction prediction = index < std::ssize(details_) ? details_[index] : Prediction();
    if (answers_.maker.info.task == Task::kKeepOut) {
      if (index >= std::ssize(details_)) {
        prediction.failure = fmt::format("{} has no frame {}",
                                         (answers_.folder / "detections.json").string(), index);
      }
      return prediction.failure.empty() ? prediction
                                        : Prediction::Failed(size_, prediction.failure);
    }
    const std::filesystem::path path = answers_.mask_of(index);
    if (!std::filesystem::exists(path)) {
      return Prediction::Failed(
          size_, prediction.failure.empty() ? path.string() + " is missing" : prediction.failure);
    }
    cv::Mat1b& score = prediction.detection.score = ReadScoreImage(path);
    if (answers_.scalable &&
        std::abs(score.size().aspectRatio() / size_.aspectRatio() - 1) < 0.01) {
      cv::resize(score, score, size_, 0, 0, cv::INTER_NEAREST_EXACT);
    }
    RequireImageSize(score, size_, path);
    return prediction;
  }

 private:
  const SavedAnswers& answers_;
  std::vector<Prediction> details_;
  cv::Size size_;
};

class SavedPool final : public DetectorPool {
 public:
  explicit SavedPool(SavedAnswers answers)
      : DetectorPool(answers.maker.detector, {}), answers_(std::move(answers)) {}

  DetectorInfo Info() override { return answers_.maker.info; }
  Channels Inputs() override { return {}; }
  [[nodiscard]] bool TimedAlone() const override { return answers_.maker.timed_alone; }
  std::unique_ptr<Predictor> Borrow() override {
    return std::make_unique<SavedPredictor>(answers_);
  }

 private:
  SavedAnswers answers_;
};

}  // namespace

void WritePredictionDetails(const std::filesystem::path& folder, const std::string& fingerprint,
                            const std::vector<FrameFinding>& findings) {
  Json frames = Json::array();
  std::ranges::transform(findings, std::back_inserter(frames), PredictionJson,
                         &FrameFinding::prediction);
  WriteJson(folder / "detections.json", {{"sequence", fingerprint}, {"frames", frames}});
}

void WritePredictionsInfo(const std::filesystem::path& predictions, const PredictionsInfo& maker) {
  const DetectorInfo& info = maker.info;
  WriteJson(predictions / "detector.json", {{"name", maker.detector},
                                            {"task", TaskName(info.task)},
                                            {"timed_alone", maker.timed_alone},
                                            {"stateless", info.stateless},
                                            {"range_bound", info.range_bound},
                                            {"reads_colour", info.inputs.colour},
                                            {"reads_depth", info.inputs.depth}});
}

PredictionsInfo ReadPredictionsInfo(const std::filesystem::path& predictions,
                                    std::optional<std::string> task) {
  if (!std::filesystem::is_directory(predictions)) {
    throw InputError("{} is not a folder. Give the folder that holds <sequence>/000000.png.",
                     predictions.string());
  }
  PredictionsInfo maker{.detector = std::filesystem::canonical(predictions).filename(),
                        .info = {.stateless = true}};
  if (const auto path = predictions / "detector.json"; std::filesystem::exists(path)) {
    ReadJson(path, [&](const Json& json) {
      maker.detector = json.value("name", maker.detector);
      maker.timed_alone = json.value("timed_alone", false);
      maker.info = {.inputs = {json.value("reads_colour", false), json.value("reads_depth", false)},
                    .stateless = json.value("stateless", true),
                    .range_bound = json.value("range_bound", json.value("stateless", false))};
      // Masks stay masks, though they can be scored as keep-out.
      if ((!task || task == TaskName(Task::kKeepOut)) && json.contains("task")) {
        task = json.at("task");
      }
    });
  }
  if (!task) {
    throw InputError("{} does not say what it marks. Add --task step-edge, obstacle or keep-out.",
                     predictions.string());
  }
  maker.info.task = ParseTask(*task);
  return maker;
}

void WritePrediction(const std::filesystem::path& path, const Prediction& prediction) {
  WriteJson(path, PredictionJson(prediction));
}

void RefusePredictionsOfOtherFrames(const std::filesystem::path& folder,
                                    const std::filesystem::path& sequence,
                                    const std::string& fingerprint) {
  const std::filesystem::path path = folder / "detections.json";
  const std::string made_from =
      std::filesystem::exists(path)
          ? ReadJson(path, [](const Json& json) { return json.value("sequence", ""); })
          : "";
  if (!made_from.empty() && made_from != fingerprint) {
    throw InputError("{} was made from other frames than {}. Run `detect` on this dataset again.",
                     folder.string(), sequence.string());
  }
}

void RefuseMasksOfZeroAndOne(const std::filesystem::path& predictions) {
  double highest = 0;
  for (const std::filesystem::path& file :
       std::filesystem::recursive_directory_iterator(predictions)) {
    highest = std::max(
        highest, LowerExtension(file) == ".png" ? cv::norm(ReadImage(file), cv::NORM_INF) : 0);
    if (highest > 1) {
      return;
    }
  }
  RefuseZeroAndOne(static_cast<int>(highest), "in " + predictions.string());
}

std::shared_ptr<DetectorPool> MakeSavedPool(SavedAnswers answers) {
  return std::make_shared<SavedPool>(std::move(answers));
}

}  // namespace stepbench
