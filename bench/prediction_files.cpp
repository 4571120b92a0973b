#include "bench/prediction_files.h"

#include <utility>

#include "bench/score_range.h"
#include "core/image_file.h"
#include "core/json.h"
#include "core/recording/image_list.h"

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

Prediction PredictionOf(const Json& json) {
  const std::optional<double> none;
  Prediction prediction{.detection = {.distance_m = json.value("distance_m", none),
                                      .skipped = json.value("skipped", false)},
                        .time_ms = json.value("time_ms", none),
                        .own_time_ms = json.value("own_time_ms", none),
                        .failure = json.value("failure", "")};
  for (const Json& step : json.value("steps", Json::array())) {
    prediction.detection.steps.push_back(StepOf(step));
  }
  return prediction;
}

class SavedPredictor final : public Predictor {
 public:
  SavedPredictor(std::filesystem::path folder, const PredictionsInfo& maker)
      : Predictor(maker.detector, {.task = maker.task, .stateless = maker.stateless}),
        folder_(std::move(folder)),
        details_(ReadPredictionDetails(folder_)) {
    timed_alone = maker.timed_alone;
  }

  void Start(const Calibration& calibration, const Zone& /*zone*/) override {
    size_ = calibration.camera.Size();
  }

  Prediction Predict(const Frame& /*frame*/, int index) override {
    const std::filesystem::path path = folder_ / FrameFileName(index);
    if (!std::filesystem::exists(path)) {
      return Prediction::Failed(size_, path.string() + " is missing");
    }
    Prediction prediction = index < std::ssize(details_) ? details_[index] : Prediction();
    prediction.detection.score = ReadScoreImage(path);
    RequireImageSize(prediction.detection.score, size_, path);
    return prediction;
  }

 private:
  std::filesystem::path folder_;
  std::vector<Prediction> details_;
  cv::Size size_;
};

}  // namespace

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
      std::ranges::transform(json.at("frames"), std::back_inserter(details), PredictionOf);
    });
  }
  return details;
}

void WritePredictionDetails(const std::filesystem::path& folder, const std::string& fingerprint,
                            const std::vector<Prediction>& details) {
  Json frames = Json::array();
  std::ranges::transform(details, std::back_inserter(frames), PredictionJson);
  WriteJson(folder / "detections.json", {{"sequence", fingerprint}, {"frames", frames}});
}

void WritePredictionsInfo(const std::filesystem::path& predictions, const PredictionsInfo& info) {
  WriteJson(predictions / "detector.json", {{"name", info.detector},
                                            {"task", TaskName(info.task)},
                                            {"timed_alone", info.timed_alone},
                                            {"stateless", info.stateless}});
}

PredictionsInfo ReadPredictionsInfo(const std::filesystem::path& predictions,
                                    std::optional<Task> task) {
  if (!std::filesystem::is_directory(predictions)) {
    throw InputError("{} is not a folder. Give the folder that holds <sequence>/000000.png.",
                     predictions.string());
  }
  PredictionsInfo info{.detector = std::filesystem::canonical(predictions).filename()};
  if (const auto path = predictions / "detector.json"; std::filesystem::exists(path)) {
    ReadJson(path, [&](const Json& json) {
      info.detector = json.value("name", info.detector);
      info.timed_alone = json.value("timed_alone", false);
      info.stateless = json.value("stateless", true);
      if (!task && json.contains("task")) {
        task = ParseTask(json.at("task").get<std::string>());
      }
    });
  }
  if (!task) {
    throw InputError("{} does not say what it marks. Add --task step-edge or --task obstacle.",
                     predictions.string());
  }
  info.task = *task;
  return info;
}

std::vector<std::string> WritePredictions(const SequenceReader& sequence, Predictor& predictor,
                                          const std::filesystem::path& folder, bool with_stages) {
  predictor.Start(sequence.calibration(), sequence.zone());
  std::vector<Prediction> details;
  std::vector<std::string> failures;
  for (int index = 0; index < sequence.FrameCount(); ++index) {
    const std::string name = FrameFileName(sequence.Number(index));
    if (with_stages) {
      predictor.stages = [=](std::string_view stage, const cv::Mat& picture) {
        WriteImage(folder / "stages" / stage / name, picture);
      };
    }
    Prediction& prediction =
        details.emplace_back(predictor.Predict(sequence.Read(index, predictor.info.inputs), index));
    WriteImage(folder / name, std::exchange(prediction.detection.score, {}));
    if (!prediction.failure.empty()) {
      failures.push_back(prediction.failure);
    }
  }
  WritePredictionDetails(folder, sequence.Fingerprint(), details);
  return failures;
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

std::unique_ptr<Predictor> OpenPredictions(const std::filesystem::path& folder,
                                           const PredictionsInfo& info) {
  return std::make_unique<SavedPredictor>(folder, info);
}

}  // namespace stepbench
