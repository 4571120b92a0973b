#pragma once

#include <map>
#include <span>
#include <vector>

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/parallax_options.h"
#include "detectors/parallax/surfaces.h"
#include "detectors/parallax/views.h"

namespace stepbench {

// The cost of a surface that a row cannot see.
inline constexpr float kImpossible = 1000;

// Tells how badly each surface explains the earlier views.
class PlaneSweep {
 public:
  // `expected` is from `SceneMemory`.
  PlaneSweep(const LevelCamera& camera, const Surfaces& surfaces, const SweepOptions& options,
             const LightView& present, std::span<const ViewPair> pairs, double noise_grey,
             cv::Mat1f expected);

  // One row for each surface and one column for each strip: 0 for a match, up to 1 for none.
  void Costs(int row, cv::Mat1f& costs) const;

 private:
  struct EarlierLevel {
    Move move;
    cv::Mat1f light;  // Turned to look as the present camera does, and padded.
    std::vector<const cv::Mat1f*> present;  // By surface, blurred to match.
    cv::Mat1f present_as_floor;
  };

  void JudgeFloor(int row, cv::Mat1f& costs) const;
  void Mismatch(int surface, int row, float* strips) const;

  const LevelCamera& camera_;
  const Surfaces& surfaces_;
  SweepOptions options_;
  cv::Mat1f expected_;
  std::map<int, cv::Mat1f> blurred_;
  std::vector<EarlierLevel> earlier_;
  int top_row_;  // The first that the camera sees.
  cv::Mat1f weight_;
};

}  // namespace stepbench
