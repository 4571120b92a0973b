#include <set>

#include "bench/fit/floor_statistics.h"
#include "core/io/image_file.h"
#include "core/median.h"
#include "tests/bench/real_data.h"

namespace stepbench {
namespace {

std::vector<RealFloor> AllRealFloors() {
  const Intrinsics unnamed = {640, 480, 460.14, 460.2, 319.66, 237.4};
  return {
      kLab,
      kStill,
      {"low", "d400-low/depth", "", kAlignedD435, "realsense-d435"},
      {"d415", "gmrpd-curb", "_depth", kD415, "realsense-d435"},
      {"corridor", "flat-lingbot/0", "raw_depth", unnamed, "realsense-d435"},
      {"carpet", "flat-lingbot/2", "raw_depth", unnamed, "realsense-d435"},
      kCabinet,
      {"office", "kinect-robot/depth", "", Intrinsics::Centred({640, 480}, 525), "kinect-v1"},
      {"library", "flat-iphone", "arkit", Intrinsics::Centred({256, 192}, 212), "iphone-lidar"}};
}

// No preset was fitted to the second half of any of them. A single frame is all second half.
std::vector<std::filesystem::path> SecondHalf(const RealFloor& real) {
  std::set<std::pair<std::size_t, std::filesystem::path>> in_order;
  for (const auto& file : std::filesystem::directory_iterator(real.Path())) {
    if (const std::string name = file.path().filename();
        name.find(real.part) != std::string::npos) {
      in_order.emplace(name.size(), file.path());
    }
  }
  std::vector<std::filesystem::path> files;
  for (std::size_t i = 0; const auto& [length, path] : in_order) {
    if (i++ >= in_order.size() / 2) {
      files.push_back(path);
    }
  }
  return files;
}

// In mm, the RMS from the plane; then the bends of boxes of 4 and of 16 pixels.
Eigen::Array3d FiguresOf(const Roughness& roughness) {
  const auto bend = [&](int level) {
    const int index = 2 * level * (Roughness::kLevels + 1);
    return std::hypot(roughness.bends[index].Mean(), roughness.bends[index + 1].Mean());
  };
  return {1000 * roughness.height_m.Rms(), bend(2), bend(4)};
}

TEST(DepthPresets, AreAboutAsRoughAsRealFloorsThatWereKeptApart) {
  SKIP_WITHOUT(PublicData("real"));
  Eigen::Array3d mean_log = Eigen::Array3d::Zero();
  for (const RealFloor& real : AllRealFloors()) {
    const DepthSensor& sensor =
        std::ranges::find(DepthPresets(), real.preset, &DepthPreset::name)->sensor;
    const std::vector<std::filesystem::path> files = SecondHalf(real);
    Roughness measured;
    Roughness simulated;
    for (int unit = 0; unit < 12; ++unit) {
      FloorFrame seen;
      seen.frame.depth = {ReadDepthCounts(files[unit * files.size() / 12]), real.counts_per_m,
                          real.camera};
      seen.floor = ViewFloor(*seen.frame.depth, std::nullopt);
      if (!seen.floor) {
        continue;
      }
      const Zone zone{.range_m = {0, std::min(3.0, 4.0 / seen.floor->plane.norm())}};
      const auto roughness = [&](const DepthImage& depth) {
        return Roughness::Of(FloorErrors::Of(depth, *seen.floor, zone), *seen.floor, {0, 1});
      };
      measured += roughness(*seen.frame.depth);
      simulated += roughness(SimulatedFloor(seen, sensor, unit, 0));
    }
    const Eigen::Array3d ratios = FiguresOf(simulated) / FiguresOf(measured);
    fmt::print("{}, {} frames: {:.1f} mm; {} gives {:.2f}\n", real.name, files.size(),
               FiguresOf(measured)[0], real.preset, fmt::join(ratios, ", "));
    if (files.size() >= 10) {
      EXPECT_LT(ratios.log().abs().maxCoeff(), std::log(1.5)) << real.name;
    }
    mean_log += ratios.log() / static_cast<double>(AllRealFloors().size());
  }
  EXPECT_LT(mean_log.abs().maxCoeff(), std::log(1.5));
}

}  // namespace
}  // namespace stepbench
