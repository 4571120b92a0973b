#pragma once

#include "core/camera.h"
#include "tests/support.h"

namespace stepbench {

// Public depth images of floors. docs/real-floors.md credits them.
struct RealFloor {
  std::string_view name;
  std::string_view folder;
  std::string_view part;  // Of the images' names.
  Intrinsics camera;
  std::string_view preset;
  double counts_per_m = 1000;

  [[nodiscard]] std::filesystem::path Path() const { return PublicData("real") / folder; }
  [[nodiscard]] std::vector<std::string> Arguments() const {
    return {Path(), "--camera",
            fmt::format("{},{},{},{}", camera.fx_px, camera.fy_px, camera.cx_px, camera.cy_px),
            "--depth-scale", fmt::to_string(counts_per_m)};
  }
};

inline const Intrinsics kAlignedD435 = {640, 480, 617.25, 617.549, 317.392, 245.98};
inline const Intrinsics kD415 = Intrinsics::Centred({1280, 720}, 925);

inline const RealFloor kLab = {
    "lab", "d400-lab/depth", "", {640, 480, 383.8, 383.8, 321.7, 236.8}, "realsense-d435"};
inline const RealFloor kStill = {"still", "d400-still/depth", "", kAlignedD435, "realsense-d435"};
inline const RealFloor kCabinet = {"cabinet",   "xtion-cabinet/depth",
                                   "",          {640, 480, 535.4, 539.2, 320.1, 247.6},
                                   "kinect-v1", 5000};

}  // namespace stepbench
