#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/recording/track.h"

namespace stepbench {

struct PoseFile {
  PoseTrack track;
  std::vector<std::string> unitless;  // Columns that state no unit, and so were read as SI.
  bool planar = false;                // It gives a yaw, and no quaternion.
  std::size_t repeats = 0;  // Rows that have the time of an earlier one, and are left out.
};

// Reads TUM rows, or columns that a header names: time, x and y, with yaw or qx, qy, qz and qw. A
// name may end in its unit, as "time_ms" and "Yaw (deg)" do. Rows may come in any order.
[[nodiscard]] PoseFile ReadPoseFile(const std::filesystem::path& path);

// Rows "time x y z" of the direction down, in camera axes.
[[nodiscard]] GravityTrack ReadGravityFile(const std::filesystem::path& path);

}  // namespace stepbench
