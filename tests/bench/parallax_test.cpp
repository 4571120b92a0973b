#include "detectors/parallax/parallax.h"

#include <algorithm>
#include <string>
#include <vector>

#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

struct LastSight {
  Detection detection;
  double true_distance_m = 0;
  int most_floor_marked = 0;  // Pixels, in two frames running, as a false stop needs.
};

// Drives until the hazard is within `until_m`.
LastSight DriveParallax(std::vector<std::string> settings, double until_m) {
  settings.insert(settings.begin(), {"scene.distance_m=0.8", "scene.distractor=none"});
  Simulation simulation = SimulateWith(settings, 2);
  const auto detector = ConfigureParallax(Options()).make();
  detector->StartSequence(simulation.calibration(), simulation.zone());
  LastSight sight;
  int marked_before = 0;
  for (int i = 0; i < simulation.FrameCount(); ++i) {
    const Capture capture = simulation.Read(i, {.colour = true}, true);
    sight.detection = detector->Detect(capture.frame, {});
    const cv::Mat1b floor = (capture.truth->labels == kGround) & capture.truth->scored;
    const int marked = cv::countNonZero(floor & (sight.detection.score >= kPositiveScore));
    sight.most_floor_marked = std::max(sight.most_floor_marked, std::min(marked, marked_before));
    marked_before = marked;
    sight.true_distance_m = simulation.Truth().frames[i].distance_m.value_or(0);
    if (sight.true_distance_m < until_m) {
      break;
    }
  }
  return sight;
}

TEST(Parallax, MeasuresALowStepOnEveryRig) {
  for (const std::string rig :
       {"rig.path=approach", "rig.path=curved", "rig.pitch_jitter_deg=0.3", "rig.speed_mps=0.15",
        "rig.distortion=[-0.25, 0.06, 0, 0, 0]", "rig.resolution_px=[480, 360]",
        "rig.wheel_scale_error=0.04", "scene.floor_gloss=1", "rig.colour.flicker_stops=0.2"}) {
    const LastSight sight = DriveParallax({"scene.height_m=0.015", rig}, 0.4);
    ASSERT_EQ(sight.detection.steps.size(), 1U) << rig;
    EXPECT_NEAR(sight.detection.distance_m.value_or(0), sight.true_distance_m, 0.025) << rig;
    EXPECT_NEAR(sight.detection.steps[0].height_m, 0.015, 0.005) << rig;
  }
}

TEST(Parallax, DoesNotStopForChangesOfFloorOrDrops) {
  for (const std::string change : {"black-sheet", "marble-to-laminate"}) {
    EXPECT_EQ(DriveParallax({"scene.family=floor-change", "scene.change=" + change}, 0.2)
                  .most_floor_marked,
              0)
        << change;
  }
  EXPECT_EQ(DriveParallax({"scene.family=step-down"}, 0.25).most_floor_marked, 0);
}

TEST(Parallax, KeepsSeeingAStepWhileTheRobotStands) {
  Simulation simulation = SimulateWith({"scene.distance_m=0.7", "scene.height_m=0.03"});
  const auto detector = ConfigureParallax(Options()).make();
  detector->StartSequence(simulation.calibration(), simulation.zone());
  constexpr int kStop = 4;
  Detection detection;
  for (int i = 0; i < 30; ++i) {
    detection =
        detector->Detect(simulation.Read(std::min(i, kStop), {.colour = true}, false).frame, {});
  }
  EXPECT_NEAR(detection.distance_m.value_or(0), simulation.Truth().frames[kStop].distance_m.value(),
              0.025);
}

}  // namespace
}  // namespace stepbench
