#include "detectors/ipm_mrf/ipm_mrf.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "core/units.h"
#include "tests/support.h"

namespace stepbench {
namespace {

constexpr double kNeverM = std::numeric_limits<double>::infinity();
constexpr Zone kPaperZone{.region = {0.125, 2.0 / 3, 0.875, 1}};

// A textured floor, which may darken at one x, and a textured wall across it at another.
struct Corridor {
  Calibration rig{Intrinsics::Centred({320, 240}, 250), BaseFromCamera(0.063, Radians(-7.2))};
  double wall_x_m = kNeverM;
  double darker_from_x_m = kNeverM;
  double turn_per_frame_rad = 0;

  [[nodiscard]] double Shade(const Eigen::Vector3d& origin, const Eigen::Vector3d& ray) const {
    const double to_floor = ray.z() < 0 ? -origin.z() / ray.z() : kNeverM;
    const double to_wall = (wall_x_m - origin.x()) / ray.x();
    if (std::min(to_floor, to_wall) > 20) {
      return 150;
    }
    const Eigen::Vector3d p = origin + std::min(to_floor, to_wall) * ray;
    if (to_wall < to_floor) {
      return 90 + 45 * std::sin(310 * p.y()) * std::sin(420 * p.z() + 70 * p.y());
    }
    return (p.x() > darker_from_x_m ? 80 : 160) + 10 * std::sin(90 * p.x()) * std::sin(140 * p.y());
  }

  // 7 cm a frame, 3x3 samples a pixel, and noise of 1.5 grey levels. The sky is left blank.
  [[nodiscard]] Frame Render(int index) const {
    constexpr int kSamples = 3;
    constexpr int kFirstRow = 135;
    const PlanarPose pose{.x_m = 0.07 * index, .yaw_rad = turn_per_frame_rad * index};
    const Eigen::Isometry3d world_from_camera = pose.Isometry() * rig.base_from_camera;
    const auto rays = RaysOf(rig.camera.Resized(rig.camera.Size() * kSamples));
    Random noise(index);
    cv::Mat3b bgr(rig.camera.Size(), cv::Vec3b::all(150));
    for (int row = kFirstRow; row < bgr.rows; ++row) {
      for (int col = 0; col < bgr.cols; ++col) {
        double sum = 0;
        for (int i = 0; i < Square(kSamples); ++i) {
          const auto ray = (*rays)(kSamples * row + i / kSamples, kSamples * col + i % kSamples);
          sum += Shade(world_from_camera.translation(),
                       world_from_camera.linear() * ray.cast<double>());
        }
        bgr(row, col) = cv::Vec3b::all(cvRound(sum / Square(kSamples) + 1.5 * noise.Normal()));
      }
    }
    return {.colour = ColourImage{bgr, rig.camera}, .odom_from_base = pose};
  }

  [[nodiscard]] std::vector<Detection> Drive(const Zone& zone, const Options& options,
                                             const StageSink& stages = {}) const {
    const auto detector = ConfigureIpmMrf(options).make();
    detector->StartSequence(rig, zone);
    std::vector<Detection> detections(10);
    for (int index = 0; index < std::ssize(detections); ++index) {
      detections[index] = detector->Detect(Render(index), stages);
    }
    return detections;
  }
};

TEST(IpmMrf, FindsAWallAtItsDistance) {
  const Corridor corridor{.wall_x_m = 0.9};
  const std::vector<Detection> detections = corridor.Drive(kPaperZone, Options());
  const auto row_of = [](double ahead_m) {
    return 119.5 + 250 * std::tan(std::atan(0.063 / ahead_m) + Radians(7.2));
  };
  for (int index = 7; index < 10; ++index) {
    const double wall_m = 0.9 - 0.07 * index;
    const cv::Mat1b& score = detections[index].score;
    const cv::Rect wall(cv::Point(40, 160), cv::Point(280, cvCeil(row_of(wall_m))));
    // The texture patch reaches 3 rows under the foot, which falls anywhere within a fourth.
    EXPECT_NEAR(row_of(detections[index].distance_m.value_or(kNeverM)), row_of(wall_m) + 1.5, 2.5);
    EXPECT_GT(cv::countNonZero(score(wall)), 0.95 * wall.area());
    EXPECT_GT(cv::countNonZero(score(wall)), 0.9 * cv::countNonZero(score));
  }
}

TEST(IpmMrf, CopesWithAnOffsetRolledDistortedCameraThatTurns) {
  Corridor corridor{.wall_x_m = 1.05, .turn_per_frame_rad = Radians(0.2)};
  corridor.rig.camera.distortion = {-0.2, 0.05, 0.001, -0.001, 0};
  corridor.rig.base_from_camera =
      Eigen::Translation3d(0.1, 0.02, 0) * BaseFromCamera(0.08, Radians(-7.2), Radians(2));
  const Detection last = corridor.Drive(kPaperZone, Options()).back();
  EXPECT_NEAR(last.distance_m.value_or(0), 0.32, 0.03);
}

TEST(IpmMrf, FindsNothingOnAnEmptyFloorOrAChangeOfColour) {
  for (const double darker_from_x_m : {kNeverM, 0.85}) {
    const Corridor corridor{.darker_from_x_m = darker_from_x_m};
    for (const Detection& detection :
         corridor.Drive(kPaperZone, OptionsOf({"trigger.enabled=false"}))) {
      EXPECT_EQ(cv::countNonZero(detection.score), 0);
      EXPECT_FALSE(detection.distance_m);
    }
  }
}

TEST(IpmMrf, ZoneMayReachAboveTheHorizon) {
  const Corridor corridor{.wall_x_m = 0.9};
  const Options always = OptionsOf({"trigger.enabled=false"});
  EXPECT_NEAR(corridor.Drive({.region = {0, 0.57, 1, 1}}, always).back().distance_m.value_or(0),
              0.27, 0.03);
  EXPECT_FALSE(corridor.Drive({.region = {0, 0, 1, 0.62}}, always).back().distance_m);
}

TEST(IpmMrf, AnyRegionIsSafe) {
  const Corridor corridor{.wall_x_m = 0.4};
  const std::array frames = {corridor.Render(0), corridor.Render(1)};
  const auto detector =
      ConfigureIpmMrf(OptionsOf({"warp.min_flagged_px=0", "warp.min_ratio=0",
                                 "trigger.enabled=false", "border.margin_rows=1"}))
          .make();
  for (const double left : {0.0, 0.98, 0.997, 1.0}) {
    for (const double top : {0.0, 0.7, 0.75, 0.76}) {
      const Zone zone{.region = {left, top, 1, 0.76}};
      detector->StartSequence(corridor.rig, zone);
      for (const Frame& frame : frames) {
        cv::Mat1b score = detector->Detect(frame, {}).score;
        ASSERT_EQ(score.size(), corridor.rig.camera.Size());
        cv::rectangle(score, zone.Pixels(score.size()), 0, cv::FILLED);
        EXPECT_EQ(cv::countNonZero(score), 0);
      }
    }
  }
}

TEST(IpmMrf, ShowsItsStages) {
  std::map<std::string, cv::Mat> pictures;
  std::ignore = Corridor{.wall_x_m = 0.9}.Drive(kPaperZone, Options(),
                                                [&](std::string_view name, const cv::Mat& picture) {
                                                  pictures[std::string(name)] = picture;
                                                });
  EXPECT_EQ(pictures.size(), 8);
  for (const auto& [name, picture] : pictures) {
    EXPECT_EQ(picture.depth(), CV_8U) << name;
    EXPECT_EQ(picture.rows, 80) << name;
  }
}

TEST(IpmMrf, RefusesBadInput) {
  const auto detector = ConfigureIpmMrf(Options()).make();
  const Corridor corridor;
  EXPECT_THAT([&] { detector->StartSequence({corridor.rig.camera}, {}); }, IsRefusedWith("height"));
  detector->StartSequence(corridor.rig, {});
  EXPECT_THAT([&] { return detector->Detect({}, {}); }, IsRefusedWith("no colour"));
  const Frame small{.colour = ColourImage{cv::Mat3b(24, 32)}};
  EXPECT_THAT([&] { return detector->Detect(small, {}); }, IsRefusedWith("32x24", "320x240"));
  EXPECT_THAT([] { return ConfigureIpmMrf(OptionsOf({"floor.expiry_m=0.2"})); },
              IsRefusedWith("floor.expiry_m", "promotion_m"));
}

}  // namespace
}  // namespace stepbench
