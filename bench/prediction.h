#pragma once

#include <optional>
#include <string>

#include "detectors/detector.h"

namespace stepbench {

// A detector's answer to one frame.
struct Prediction {
  Detection detection;
  std::optional<double> time_ms;
  std::optional<double> own_time_ms;  // What another process says that it took.
  std::string failure;                // Why there is no detection.
  bool bad_input = false;             // The failure is the frame's fault, and not the detector's.
  bool dropped = false;               // The frame came while the detector was busy.

  [[nodiscard]] static Prediction Failed(cv::Size size, std::string reason,
                                         bool bad_input = false) {
    return {{cv::Mat1b::zeros(size)}, std::nullopt, std::nullopt, std::move(reason), bad_input};
  }
};

// What is kept of an answer once its pictures are saved.
struct FrameFinding {
  int index = 0;
  std::string name;
  double time_s = 0;
  std::optional<PlanarPose> odom_from_base;
  int marked_px = 0;
  Prediction prediction;  // Without its score image.
};

}  // namespace stepbench
