#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepbench {

// As in the TUM RGB-D benchmark's tools.
inline constexpr double kMaxTimeDifferenceS = 0.02;

// What a recording's files do not say. Each field is the option of that name.
struct RecordingOptions {
  std::string camera;
  std::string depth_camera;
  bool rectified = false;
  std::optional<double> depth_scale;
  std::vector<double> mount;  // Height and pitch down, and perhaps forward offset and roll.
  std::filesystem::path odometry;
  std::filesystem::path camera_poses;
  double time_offset_s = 0;
  std::optional<double> rate_hz;
  double max_time_difference_s = kMaxTimeDifferenceS;

  bool operator==(const RecordingOptions&) const = default;
};

// Where a user's label masks are, and what their values mean.
struct LabelOptions {
  std::filesystem::path folder;
  std::vector<int> hazard;  // If none is given, the masks must be binary.
  std::vector<int> ignored;
  bool hazard_free = false;  // There are no masks, since no frame shows a hazard.

  bool operator==(const LabelOptions&) const = default;
};

}  // namespace stepbench
