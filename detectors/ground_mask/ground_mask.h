#pragma once

#include <filesystem>
#include <memory>

#include "core/config/options.h"
#include "detectors/detector.h"
#include "detectors/ground_mask/mask_weights.h"

namespace stepbench {

// The patch paper's corner rule: 255 at the pixels whose window has both top corners on `ground`.
// `window` is that of pixel (0, 0). Beyond the image, the border is repeated.
[[nodiscard]] cv::Mat1b WindowsOnGround(const cv::Mat1b& ground, cv::Rect window);

// Keeps a sliding window on the ground, as a network or the user's own images see it. Each instance
// of a detector has its own copy.
class GroundMask {
 public:
  // Declares `mask`, `mask_path` and `mask_weights`.
  explicit GroundMask(Options options);

  // The detector's `info`, with what the mask needs besides.
  [[nodiscard]] DetectorInfo Amend(DetectorInfo info) const;

  void StartSequence() { next_frame_ = 0; }

  // The `wanted` pixels that pass the corner rule. Call it once for each frame.
  [[nodiscard]] cv::Mat1b Restrict(const cv::Mat1b& wanted, cv::Rect window, const Frame& frame,
                                   const StageSink& stages);

 private:
  // Empty when there is no mask.
  [[nodiscard]] cv::Mat1b NextGround(const Frame& frame, cv::Size size);

  std::shared_ptr<const MaskWeights> weights_;
  std::filesystem::path path_;
  cv::Mat1b image_;  // The one mask of every frame, unless `path_` is a folder.
  int next_frame_ = 0;
};

}  // namespace stepbench
