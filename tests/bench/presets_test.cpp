#include <set>

#include "bench/fit/floor_statistics.h"
#include "core/io/image_file.h"
#include "core/median.h"
#include "tests/bench/real_data.h"
#include "tests/sim/simulate.h"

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

// The bends of boxes of 4 and 16 pixels, on the floor within 3 m.
Eigen::Array2d NoiseOf(const DepthImage& depth) {
  const FloorView floor = ViewFloor(depth, std::nullopt).value();
  const Zone zone{.range_m = {0, 3}};
  return FiguresOf(Roughness::Of(FloorErrors::Of(depth, floor, zone), floor, {0, 1})).tail<2>();
}

TEST(Stereo, ABareCorridorIsNoisierThanAPavementAsItIsToARealD415) {
  const auto simulated = [](std::vector<std::string> settings) {
    // Its imagers have a fifth of the D435's area in a pixel, and colour filters.
    settings.insert(
        settings.end(),
        {"rig.preset=sidewalk", "rig.resolution_px=[1280,720]", "rig.focal_px=925",
         "rig.mount_height_m=0.5", "rig.pitch_down_deg=6.5", "rig.path=still",
         "scene.distance_m=2.5", "scene.distractor=none", "rig.depth_sensor.method=stereo",
         "rig.depth_sensor.focal_px=925", "rig.depth_sensor.baseline_m=0.055",
         "rig.depth_sensor.min_range_m=0.41", "rig.depth_sensor.stereo.full_well_e=4500",
         "rig.depth_sensor.stereo.full_well_lux=1900"});
    Eigen::Array2d sum = Eigen::Array2d::Zero();
    for (int trial = 0; trial < 4; ++trial) {
      sum +=
          NoiseOf(*SimulateWith(settings, trial, true).Read(0, {.depth = true}, false).frame.depth);
    }
    return Eigen::Array2d(sum / 4);
  };
  const Eigen::Array2d corridor =
      simulated({"scene.place=corridor", "scene.floor=vinyl", "scene.floor_gloss=0.7"});
  const Eigen::Array2d pavement = simulated({"scene.place=street", "scene.floor=pavers"});
  fmt::print("simulated: {:.2f}\n", fmt::join(Eigen::Array2d(corridor / pavement), ", "));
  EXPECT_NEAR(std::log((corridor / pavement).mean() / 1.6), 0, std::log(1.4));

  SKIP_WITHOUT(PublicData("real"));
  const auto real = [](const char* file) {
    return NoiseOf({ReadDepthCounts(PublicData("real") / "gmrpd-curb" / file), 1000, kD415});
  };
  const Eigen::Array2d real_corridor = real("sample1_depth_u16.png");
  const Eigen::Array2d real_pavement = real("sample2_depth_u16.png");
  fmt::print("real: {:.2f}; simulated over real: {:.2f} and {:.2f}\n",
             fmt::join(Eigen::Array2d(real_corridor / real_pavement), ", "),
             fmt::join(Eigen::Array2d(corridor / real_corridor), ", "),
             fmt::join(Eigen::Array2d(pavement / real_pavement), ", "));
  EXPECT_LT((corridor / pavement / (real_corridor / real_pavement)).log().abs().maxCoeff(),
            std::log(1.5));
}

}  // namespace
}  // namespace stepbench
