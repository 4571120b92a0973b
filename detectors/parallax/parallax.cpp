#include "detectors/parallax/parallax.h"

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "detectors/parallax/alignment.h"
#include "detectors/parallax/measurement.h"
#include "detectors/parallax/outline.h"
#include "detectors/parallax/parallax_options.h"
#include "detectors/parallax/plane_sweep.h"
#include "detectors/parallax/scene_memory.h"
#include "detectors/parallax/stixels.h"

namespace stepbench {
namespace {

// One sequence's state.
class ParallaxRun {
 public:
  ParallaxRun(const ParallaxOptions& options, const Calibration& calibration, const Zone& zone)
      : options_(options),
        base_from_lens_(calibration.base_from_camera.translation()),
        camera_(calibration, zone, options.max_width_px),
        surfaces_(camera_),
        history_(options.BaselinesM(camera_.NearestFloorM())) {}

  Detection Detect(const Frame& frame, const StageSink& stages) {
    const cv::Mat3b& bgr = frame.colour.value().bgr;
    const cv::Mat3b pinhole = camera_.Pinhole(bgr);
    const PlanarPose odometry = PlanarPose::Of(frame.odom_from_base.Isometry() * base_from_lens_);
    LightView present{.light = SmoothLight(pinhole),
                      .odom_from_camera = odometry,
                      .map_from_camera = history_.MapFromCamera(odometry),
                      .down_in_camera = frame.down_in_camera};
    Detection detection{.score = cv::Mat1b::zeros(bgr.size())};
    if (std::vector<ViewPair> pairs = history_.Pairs(present); !pairs.empty()) {
      const cv::Mat1f nearness = FindObstacles(pinhole, present, pairs, stages);
      Report(nearness, present.lean, detection);
    } else {
      memory_ = {};
    }
    history_.Add(std::move(present));
    return detection;
  }

 private:
  cv::Mat1f FindObstacles(const cv::Mat3b& pinhole, LightView& present, std::span<ViewPair> pairs,
                          const StageSink& stages) {
    const cv::Mat1f expected = memory_.Expect(camera_, present.map_from_camera);
    const double noise_grey = AlignViews(camera_, options_.priors, expected, present, pairs);
    const PlaneSweep sweep(camera_, surfaces_, options_.sweep, present, pairs, noise_grey,
                           expected);
    const cv::Mat3b level = WarpToLevel(camera_, pinhole, camera_.PinholeFromRay(present.lean));
    const cv::Mat1b stixels = FindStixels(surfaces_, options_.stixels, sweep, level);
    memory_.Remember(camera_, present.map_from_camera, surfaces_, stixels);
    cv::Mat1f nearness = OutlineObstacles(camera_, surfaces_, stixels, level);
    if (stages) {
      stages("level-view", level);
      stages("outline", nearness > 0);
      stages("surfaces", DrawStixels(surfaces_, stixels));
    }
    return nearness;
  }

  void Report(const cv::Mat1f& nearness, Lean lean, Detection& detection) const {
    cv::Mat1b region = detection.score(camera_.region());
    cv::remap(nearness > 0, region, camera_.RegionInLevel(lean), cv::noArray(), cv::INTER_LINEAR);
    if (const std::optional<Obstacle> nearest = NearestObstacle(camera_, nearness)) {
      detection.distance_m = nearest->ahead_m;
      detection.steps.push_back({.height_m = nearest->height_m});
    }
  }

  ParallaxOptions options_;
  Eigen::Translation3d base_from_lens_;
  LevelCamera camera_;
  Surfaces surfaces_;
  ViewHistory history_;
  SceneMemory memory_;
};

class Parallax final : public Detector {
 public:
  explicit Parallax(const ParallaxOptions& options) : options_(options) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    run_.emplace(options_, calibration, zone);
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    return run_.value().Detect(frame, stages);
  }

 private:
  ParallaxOptions options_;
  std::optional<ParallaxRun> run_;
};

}  // namespace

DetectorFactory ConfigureParallax(Options options) {
  ParallaxOptions settled;
  settled.Declare(std::move(options));
  return {.info = {.task = Task::kObstacle, .inputs = {.colour = true}},
          .make = [settled] { return std::make_unique<Parallax>(settled); }};
}

}  // namespace stepbench
