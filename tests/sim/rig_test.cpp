#include "sim/rig.h"

#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

using testing::ElementsAre;

using EveryRig = testing::TestWithParam<RigPreset>;
INSTANTIATE_TEST_SUITE_P(Presets, EveryRig, testing::ValuesIn(RigPresets()), NameOfEntry());

TEST_P(EveryRig, IsWhatItsSummarySays) {
  const Options options = OptionsOf({fmt::format("preset={}", GetParam().name)});
  const Rig rig = ConfigureRig(options);
  const std::string motion =
      rig.motion.path == "still"
          ? "one frame"
          : fmt::format("{:g} m/s, {:g} Hz", rig.motion.speed_mps, rig.motion.rate_hz);
  EXPECT_THAT(std::string(GetParam().summary),
              testing::EndsWith(fmt::format(
                  ": {}x{}, {:g} cm high, {}, {} depth", rig.camera.width_px, rig.camera.height_px,
                  100 * rig.mount.height_m, motion, options.Declared("depth").Text())));
}

TEST_P(EveryRig, GivesExactDepthOnlyIfItSaysSo) {
  Simulation simulation = SimulateWith({fmt::format("rig.preset={}", GetParam().name)});
  const DepthImage measured = simulation.Read(0, {.depth = true}, false).frame.depth.value();
  const DepthImage exact =
      DepthImage::Quantise(simulation.Render(0, false).depth_m, measured.camera);
  EXPECT_EQ(cv::countNonZero(measured.counts != exact.counts) == 0,
            GetParam().summary.ends_with("ideal depth"));
}

TEST_P(EveryRig, KeepsItsOwnRegion) {
  EXPECT_EQ(SimulateWith({fmt::format("rig.preset={}", GetParam().name)}).zone().region,
            GetParam().make().zone.region);
}

// The frames that show the hazard, within the range or beyond it.
std::ptrdiff_t FramesInView(const std::vector<std::string>& settings) {
  return std::ranges::count_if(SimulateWith(settings).Truth().frames,
                               [](const FrameFacts& f) { return f.scored || f.distant; });
}

TEST(Region, FollowsTheTilt) {
  const auto at = [](int tilt_deg) {
    return FramesInView({"rig.preset=sidewalk", fmt::format("rig.pitch_down_deg={}", tilt_deg)});
  };
  EXPECT_GT(at(10), 6);
  EXPECT_EQ(at(28), at(10));
}

TEST(Region, FollowsTheHeightTheLensAndTheStart) {
  for (const char* change : {"rig.mount_height_m=0.03", "rig.focal_px=160", "scene.distance_m=3"}) {
    const FrameFacts first = SimulateWith({change}).Truth().frames.front();
    EXPECT_TRUE(first.distant) << change;
  }
}

TEST(Region, StaysWhereTheUserPutsIt) {
  EXPECT_THAT(SimulateWith({"rig.pitch_down_deg=5", "score.region=[0,0.5,1,1]"}).zone().region,
              ElementsAre(0, 0.5, 1, 1));
}

TEST(Range, AStartThatIsAlreadyPastItIsRefused) {
  EXPECT_THAT([] { std::ignore = SimulateWith({"rig.preset=sidewalk", "scene.distance_m=0.9"}); },
              IsRefusedWith("already past", "scene.distance_m to about 3.6"));
}

TEST(Range, CanBeSkippedOverOnlyByACameraThatMoves) {
  const SequenceTruth fast =
      SimulateWith({"scene.variation=false", "rig.rate_hz=1", "rig.speed_mps=0.55"}).Truth();
  EXPECT_TRUE(fast.skipped_over);  // Its frames are at 1.2, 0.65 and 0.1 m.
  EXPECT_FALSE(SimulateWith({}).Truth().skipped_over);
  EXPECT_FALSE(SimulateWith({"rig.path=still"}).Truth().skipped_over);
}

}  // namespace
}  // namespace stepbench
