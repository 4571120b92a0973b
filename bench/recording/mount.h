#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/frame.h"

namespace stepbench {

struct Mount {
  Eigen::Isometry3d base_from_camera;
  std::string note;  // What the floor says.
};

// The mount that --mount gives, or else the one that the floor in the first depth image gives. A
// given mount is refused if the images show floors, and none of them is where it says.
[[nodiscard]] Mount SettleMount(const std::vector<double>& given,
                                std::span<const DepthImage> depths,
                                const std::filesystem::path& source);

}  // namespace stepbench
