#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "detectors/detector.h"

namespace stepbench {

struct Prediction {
  Detection detection;
  std::optional<double> time_ms;
  std::optional<double> own_time_ms;  // What another process says that it took.
  std::string failure;                // Why there is no detection.

  [[nodiscard]] static Prediction Failed(cv::Size size, std::string reason) {
    return {.detection = {.score = cv::Mat1b::zeros(size)}, .failure = std::move(reason)};
  }
};

// The answers to one sequence: a running detector's, or those saved in files.
class Predictor {
 public:
  Predictor(std::string detector_name, DetectorInfo detector_info)
      : name(std::move(detector_name)), info(detector_info) {}
  virtual ~Predictor() = default;

  virtual void Start(const Calibration& calibration, const Zone& zone) = 0;

  // The score image has the size of the calibration's camera, even after a failure.
  [[nodiscard]] virtual Prediction Predict(const Frame& frame, int index) = 0;

  std::string name;
  DetectorInfo info;
  bool timed_alone = false;
  StageSink stages;  // Drawing the stages takes time, so a call is not timed while this is set.
};

using Predictors = std::vector<std::unique_ptr<Predictor>>;

}  // namespace stepbench
