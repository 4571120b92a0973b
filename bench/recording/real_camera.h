#pragma once

#include <filesystem>

#include "core/frame.h"
#include "core/io/recording/recording_options.h"
#include "core/zone.h"

// What must be settled about a real camera before a detector can use its images.
namespace stepbench {

// It is asked for, never guessed.
[[nodiscard]] double StatedDepthScale(const RecordingOptions& options);

// Depth that all lies beyond the range is the sign of a wrong scale.
void RequireDepthInRange(const DepthImage& depth, const Zone& zone,
                         const std::filesystem::path& source);

[[nodiscard]] Eigen::Vector3d DownInCamera(const Eigen::Isometry3d& level_from_camera);

// Resamples depth into the view of the colour camera, keeping the size of its pixels. The two
// lenses are taken to be in one place, and to point the same way.
class DepthRegistration {
 public:
  DepthRegistration(const Intrinsics& depth, const Intrinsics& colour);

  [[nodiscard]] DepthImage Apply(const DepthImage& depth) const;

 private:
  Intrinsics view_;
  cv::Mat2f sources_px_;
};

}  // namespace stepbench
