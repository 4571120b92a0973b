#include "core/os/parallel.h"
#include "core/units.h"
#include "sim/depth/noise_field.h"
#include "tests/sim/depth_planes.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

Intrinsics TestCamera() { return Intrinsics::Centred({200, 120}, 400); }

Rendering WallAt(double depth_m, const Intrinsics& camera = TestCamera()) {
  return RenderPlane(camera, Eigen::Vector3f::UnitZ() / depth_m);
}

Rendering SlantedAt2M(double degrees, const Intrinsics& camera) {
  return RenderPlane(camera, Eigen::Vector3d(0, std::tan(Radians(degrees)), 1).cast<float>() / 2);
}

// A board at 1 m over columns 100 to 149, before a wall at 2 m.
Rendering BoardBeforeWall() {
  Rendering rendering = WallAt(2);
  rendering.depth_m.colRange(100, 150) = 1;
  return rendering;
}

double ShareOf(const cv::Mat1b& mask) { return cv::mean(mask)[0] / 255; }

// Over the valid pixels of many frames.
double DepthRms(const Rendering& clean, const Intrinsics& camera, const DepthSensor& sensor,
                int frames = 8) {
  double squares = 0;
  double count = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const cv::Mat1f depth_m = Sense(clean, camera, sensor, frame);
    squares += cv::norm(depth_m, clean.depth_m, cv::NORM_L2SQR, depth_m > 0);
    count += cv::countNonZero(depth_m);
  }
  return std::sqrt(squares / count);
}

struct StatedNoise {
  std::string_view name;
  double (*sigma_m)(double z);
  int frames;  // The smoother the noise, the fewer independent samples a frame holds.
};

class DepthNoise : public testing::TestWithParam<StatedNoise> {};

TEST_P(DepthNoise, FollowsItsModelAtAnyRangeAndResolution) {
  const DepthSensor sensor = SensorWith(GetParam().name);
  for (const double focal_px : {150, 424, 900}) {
    const Intrinsics camera = Intrinsics::Centred(cv::Size2d(0.6, 0.4) * focal_px, focal_px);
    for (const double z : {0.7, 1.0, 2.0, 3.0, 3.7}) {
      const double rms_m = DepthRms(WallAt(z, camera), camera, sensor, GetParam().frames);
      EXPECT_NEAR(rms_m / GetParam().sigma_m(z), 1, 0.15) << z << " m, f = " << focal_px;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Sensors, DepthNoise,
    testing::Values(
        StatedNoise{"kinect-v1",
                    [](double z) {
                      return std::hypot(0.0007 + z * z * 0.047 / (585 * 0.075), 0.0022 * z * z);
                    },
                    60},
        StatedNoise{"realsense-d435",
                    [](double z) {
                      return std::hypot(0.0006 + z * z * 0.06 / (424 * 0.05), 0.003 * z * z);
                    },
                    60},
        StatedNoise{"azure-kinect", [](double z) { return 0.0005 + 0.001 * (z - 0.5); }, 2},
        StatedNoise{"iphone-lidar",
                    [](double z) { return std::hypot(0.0001 + 0.00045 * z, 0.001 + 0.003 * z); },
                    60}),
    NameOfEntry());

TEST(DepthSensor, NoiseGrowsWithSlantUpToTheClamp) {
  const Intrinsics camera = Intrinsics::Centred({64, 64}, 20000);
  for (const auto& [degrees, slant] : {std::pair(45, 1), {60, 2}, {80, 8}, {86, 8}}) {
    const Rendering clean = SlantedAt2M(degrees, camera);
    const auto rms = [&](const std::string& key) {
      return DepthRms(clean, camera, SensorWith("ideal", {"noise_m=0.001", key}));
    };
    EXPECT_NEAR(rms("slant_gain=0.5") / (0.001 * (1 + 0.5 * slant)), 1, 0.03) << degrees;
    EXPECT_NEAR(rms("slant_noise_m=0.001") / (0.001 * (1 + slant * slant / std::sqrt(2))), 1, 0.03);
  }
}

TEST(DepthSensor, NoiseFieldsHaveUnitVarianceAndTheirCorrelationLength) {
  for (const int length_px : {2, 5, 12}) {
    cv::Mat1f field = cv::Mat1f::zeros(900, 900);
    AddNoiseField({.length_px = 1.0 * length_px}, 1, {Random(3), Random(4)}, field);
    const cv::Rect part(0, 0, 880, 880);
    const auto at = [&](cv::Point lag) { return field(part).dot(field(part + lag)) / part.area(); };
    EXPECT_NEAR(at({0, 0}), 1, 0.06);
    EXPECT_NEAR(at({length_px, 0}), std::exp(-1), 0.05);
    EXPECT_NEAR(at({0, length_px}), std::exp(-1), 0.05);
  }
}

TEST(DepthSensor, IdealHandsBackTheRenderingItself) {
  const Rendering clean = WallAt(2);
  EXPECT_EQ(Sense(clean, TestCamera(), SensorWith("ideal")).data, clean.depth_m.data);
}

TEST(DepthSensor, CoarsePixelsAndBlurLeaveAPlaneFlat) {
  const Rendering clean = RenderPlane(TestCamera(), {0.2, 0.7, 0.4});
  const DepthSensor sensor = SensorWith("ideal", {"focal_px=130", "blur_px=1.5"});
  EXPECT_LT(cv::norm(Sense(clean, TestCamera(), sensor), clean.depth_m, cv::NORM_INF), 1e-4);
}

TEST(DepthSensor, CoarsePixelsMissAThinPole) {
  Rendering clean = WallAt(2);
  clean.depth_m.colRange(100, 102) = 1;  // Between the coarse centres at 94.5 and 104.5.
  EXPECT_EQ(ShareOf(Sense(clean, TestCamera(), SensorWith("ideal", {"focal_px=40"})) < 1.99), 0);
}

TEST(DepthSensor, ShadowsAndTheLeftBandAreAsWideAsTheDisparities) {
  // f B is 21 px m: disparities are 21 px on the board and 10.5 px on the wall.
  for (const bool band : {false, true}) {
    const DepthSensor sensor =
        SensorWith("ideal", {"baseline_m=0.0525", fmt::format("left_band={}", band)});
    const cv::Mat1f depth_m = Sense(BoardBeforeWall(), TestCamera(), sensor);
    for (int col = 0; col < depth_m.cols; ++col) {
      EXPECT_EQ(depth_m(60, col) == 0, (band && col < 10.5) || (col > 89.5 && col < 100)) << col;
    }
  }
}

TEST(DepthSensor, DisparityAndDepthComeInSteps) {
  const DepthSensor stereo = SensorWith("ideal", {"baseline_m=0.05", "disparity_step_px=0.125"});
  EXPECT_NEAR(Sense(WallAt(3), TestCamera(), stereo)(60, 100), 20 / 6.625, 1e-5);  // From 6.667.
  const DepthSensor timed = SensorWith("ideal", {"depth_step_m=0.01"});
  EXPECT_NEAR(Sense(WallAt(1.237), TestCamera(), timed)(60, 100), 1.24, 1e-5);
}

TEST(DepthSensor, NothingIsSeenOutsideTheRange) {
  const DepthSensor sensor = SensorWith("ideal", {"min_range_m=0.5", "max_range_m=4"});
  for (const auto& [z, share] : {std::pair(0.49, 0), {0.51, 1}, {3.99, 1}, {4.01, 0}}) {
    EXPECT_EQ(ShareOf(Sense(WallAt(z), TestCamera(), sensor) > 0), share) << z;
  }
}

TEST(DepthSensor, TheSkyStaysInvalid) {
  const Rendering clean = RenderPlane(TestCamera(), {0, 2, 0});
  for (const DepthPreset& preset : DepthPresets()) {
    DepthSensor sensor = preset.sensor;
    sensor.max_range_m = 0;
    const cv::Mat1f depth_m = Sense(clean, TestCamera(), sensor);
    EXPECT_TRUE(cv::checkRange(depth_m, true, nullptr, 0, 1e30)) << preset.name;
    EXPECT_EQ(cv::countNonZero(depth_m.rowRange(0, 55)), 0) << preset.name;
  }
}

TEST(DepthSensor, BlurLeavesAShareOfEdgePixelsFlying) {
  // The pixel beside the board gets all of a unit Gaussian's weight on that side.
  const double mixed_m = 1 / (0.5 + 0.5 * (1 - 1 / std::sqrt(2 * kPi)) / 2);
  for (const double share : {0.0, 0.3, 1.0}) {
    const DepthSensor sensor =
        SensorWith("ideal", {"blur_px=1", fmt::format("flying_share={}", share)});
    const cv::Mat1f beside =
        Sense(BoardBeforeWall(), TestCamera(), sensor).col(99).rowRange(5, 115);
    const double flying = ShareOf(cv::abs(beside - mixed_m) < 1e-3);
    EXPECT_NEAR(flying, share, 0.5 * share * (1 - share));
    EXPECT_DOUBLE_EQ(flying + ShareOf(cv::abs(beside - 2) < 1e-5), 1);
  }
}

TEST(DepthSensor, LateralNoiseMovesEdgesByItsSigma) {
  // A pixel whose centre is one sigma from the edge sees the board 15.9% of the time.
  const DepthSensor sensor = SensorWith("ideal", {"lateral_px=2.5"});
  double share = 0;
  for (int frame = 0; frame < 20; ++frame) {
    share += ShareOf(Sense(BoardBeforeWall(), TestCamera(), sensor, frame).col(97) < 1.5) / 20;
  }
  EXPECT_NEAR(share, 0.159, 0.025);
}

TEST(DepthSensor, AFloorDropsOutBeyondTheGrazingLimitThroughAnyLens) {
  Intrinsics camera = Intrinsics::Centred({200, 240}, 200);
  camera.distortion = {-0.2, 0.05, 0.002, -0.001, 0};
  const DepthSensor sensor = SensorWith("ideal", {"max_incidence_deg=75", "dropout_spread=0"});
  const cv::Mat1f depth_m = Sense(RenderPlane(camera, {0, 2, 0}), camera, sensor);
  for (int row = 0; row < depth_m.rows; ++row) {
    for (int col = 0; col < depth_m.cols; col += 11) {
      const double degrees = Degrees(std::acos(camera.Ray({col, row}).normalized().y()));
      if (std::abs(degrees - 75) > 0.3) {
        ASSERT_EQ(depth_m(row, col) > 0, degrees < 75) << row << ", " << col;
      }
    }
  }
}

TEST(DepthSensor, DarkAndGlossySurfacesDropOut) {
  // At 2 m and 60 degrees, the signal is albedo / 8, of which full gloss keeps 1 - 0.8 x 0.75.
  const Intrinsics camera = Intrinsics::Centred({128, 128}, 20000);
  const Rendering clean = SlantedAt2M(60, camera);
  const DepthSensor sensor = SensorWith("ideal", {"min_signal=0.01", "gloss_loss=0.8"});
  const auto lost = [&](float albedo, float gloss) {
    const Material material{.colour = Rgb::Constant(albedo), .gloss = gloss};
    return ShareOf(Sense(clean, camera, sensor, 0, material) == 0);
  };
  EXPECT_EQ(lost(0.2F, 0), 0);
  EXPECT_NEAR(lost(0.1F, 0), 0.159, 0.02);
  EXPECT_NEAR(lost(0.08F, 0), 0.5, 0.02);
  EXPECT_NEAR(lost(0.2F, 1), 0.5, 0.02);
}

// Its 75 degrees are those of a distorted lens, so they do not give the focal length.
TEST(DepthSensor, TheAzureKinectHasTheFocalLengthOfAFactoryCalibration) {
  EXPECT_EQ(SensorWith("azure-kinect").focal_px, 504);
}

TEST(DepthSensor, ContradictoryKeysAreRefused) {
  EXPECT_THAT([] { SensorWith("ideal", {"disparity_noise_px=0.1"}); },
              IsRefusedWith("rig.depth_sensor.disparity_noise_px", "baseline_m"));
  EXPECT_THAT([] { SensorWith("kinect-v1", {"baseline_m=0"}); },
              IsRefusedWith("disparity_step_px", "baseline_m"));
  EXPECT_THAT([] { SensorWith("azure-kinect", {"min_range_m=4"}); },
              IsRefusedWith("min_range_m", "3.86"));
}

TEST(DepthSensor, ATrialSharesItsNoiseWithItsControlOnAnyThreadsButNotWithOtherTrials) {
  const auto near_floor = [](int trial, bool control, int threads) {
    cv::Mat1w counts;
    WithThreads(threads, [&] {
      counts = SimulateWith({"rig.preset=handheld", "scene.variation=false"}, trial, control)
                   .Read(0, {.depth = true}, false)
                   .frame.depth->counts.rowRange(600, 960);
    });
    return counts;
  };
  const cv::Mat1w counts = near_floor(0, false, 1);
  EXPECT_EQ(ShareOf(counts != near_floor(0, false, 2)), 0);
  EXPECT_LT(ShareOf(counts != near_floor(0, true, 1)), 0.01);  // Its floor is another mesh.
  EXPECT_GT(ShareOf(counts != near_floor(1, false, 1)), 0.9);
}

}  // namespace
}  // namespace stepbench
