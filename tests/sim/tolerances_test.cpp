#include "core/units.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

constexpr std::array kErrorKeys = {
    "focal_error",          "centre_error",      "distortion_error",  "mount_error_m",
    "mount_error_deg",      "gravity_error_deg", "pitch_jitter_deg",  "roll_jitter_deg",
    "speed_variation",      "wheel_scale_error", "wheel_slip",        "side_slip_m",
    "gyro_bias_deg_per_s",  "yaw_noise_deg",     "odometry_lag_s",    "clock_jitter_s",
    "colour.flicker_stops", "colour.jump_stops", "colour.vignetting", "colour.shutter_s",
    "colour.readout_s"};

double ErrorWith(const std::vector<std::string>& settings, const std::string& key) {
  const Options options = OptionsOf(settings);
  std::ignore = ConfigureWorld(options);
  return options.Declared("rig." + key).Number().value();
}

TEST(Tolerances, ExactHasNoErrorTheDefaultHasEveryOneAndHobbyHasMore) {
  for (const std::string key : kErrorKeys) {
    for (const RigPreset& preset : RigPresets()) {
      const std::string rig = fmt::format("rig.preset={}", preset.name);
      EXPECT_EQ(ErrorWith({rig, "rig.tolerances=exact"}, key), 0) << rig << ": " << key;
      EXPECT_GT(ErrorWith({rig}, key), 0) << rig << ": " << key;
    }
    EXPECT_EQ(ErrorWith({}, key), ErrorWith({"rig.tolerances=consumer"}, key)) << key;
    EXPECT_GT(ErrorWith({"rig.tolerances=hobby"}, key), ErrorWith({}, key)) << key;
  }
}

TEST(Tolerances, DetectorsAreToldTheCalibrationAndNotTheTruth) {
  Simulation trial = SimulateWith({"rig.tolerances=hobby"});
  const Intrinsics told = Intrinsics::Centred({320, 240}, 250);
  EXPECT_EQ(trial.calibration().camera, told);
  EXPECT_EQ(trial.Read(0, kBothImages, false).frame.depth->camera, told);
  EXPECT_NE(trial.ViewpointOf(0).view.camera.fx_px, told.fx_px);
}

// Of odometry's moves from frame to frame.
double WorstMoveErrorM(const std::vector<std::string>& settings) {
  Simulation trial = SimulateWith(settings);
  double worst_m = 0;
  for (int i = 1; i < trial.FrameCount(); ++i) {
    const auto told = [&](int index) {
      return trial.Read(index, {}, false).frame.odom_from_base.x_m;
    };
    const auto truth = [&](int index) {
      return trial.ViewpointOf(index).view.world_from_camera.translation().x();
    };
    worst_m = std::max(worst_m, std::abs(told(i) - told(i - 1) - truth(i) + truth(i - 1)));
  }
  return worst_m;
}

TEST(Tolerances, ALagCostsOnceTheSpeedChanges) {
  std::vector<std::string> settings = {"rig.tolerances=exact", "rig.path=straight",
                                       "rig.odometry_lag_s=0.3"};
  EXPECT_LT(WorstMoveErrorM(settings), 1e-4);
  settings.emplace_back("rig.speed_variation=0.12");
  EXPECT_GT(WorstMoveErrorM(settings), 0.004);
}

TEST(StopAndTurn, EitherRunsOrTurnsAndStillReachesTheHazard) {
  for (int number = 0; number < 6; ++number) {
    Simulation trial = SimulateWith(
        {"rig.path=stop-and-turn", "rig.tolerances=exact", "rig.rate_hz=30", "rig.turn_deg=25"},
        number);
    int runs = 0;
    int turns = 0;
    for (int i = 1; i < trial.FrameCount(); ++i) {
      const auto pose = [&](int index) {
        return trial.Read(index, {}, false).frame.odom_from_base.Isometry();
      };
      const PlanarPose move = PlanarPose::Of(pose(i - 1).inverse() * pose(i));
      const bool turned = std::abs(move.yaw_rad) > Radians(0.1);
      runs += move.x_m > 0.001 && !turned ? 1 : 0;
      turns += move.x_m < 0.001 && turned ? 1 : 0;
    }
    EXPECT_GT(std::min(runs, turns), 10);
    EXPECT_GT(runs + turns, 0.8 * trial.FrameCount());
    EXPECT_TRUE(std::ranges::any_of(trial.Truth().frames, &FrameFacts::scored));
  }
}

}  // namespace
}  // namespace stepbench
