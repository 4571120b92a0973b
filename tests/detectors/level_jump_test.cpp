#include "detectors/level_jump/level_jump.h"

#include "core/random.h"
#include "detectors/common/ground_plane.h"
#include "tests/detectors/depth_scenes.h"
#include "tests/support.h"

namespace stepbench {
namespace {

DetectorFactory LevelJumpWith(const std::vector<std::string>& settings = {}) {
  return ConfigureLevelJump(OptionsOf(settings));
}

Detection FindLevelJumps(const StepView& view) {
  return view.Detect(LevelJumpWith(), view.Render());
}

// The view's flat floor, with each point moved along its ray to the height `height_of(x, y, row)`.
template <typename Height>
Frame ReliefFrame(const StepView& view, const Height& height_of) {
  Frame frame = view.Render();
  cv::Mat1f depth_m = frame.depth->Metres();
  const auto rays = RaysOf(view.camera);
  for (int row = 0; row < depth_m.rows; ++row) {
    for (int col = 0; col < depth_m.cols; ++col) {
      const Eigen::Vector3d point =
          view.base_from_camera * (depth_m(row, col) * (*rays)(row, col)).cast<double>();
      depth_m(row, col) *= static_cast<float>(1 - height_of(point.x(), point.y(), row) /
                                                      view.base_from_camera.translation().z());
    }
  }
  frame.depth = DepthImage::Quantise(depth_m, view.camera);
  return frame;
}

TEST(LevelJump, GivesTheHeightAndTheLipOfRisesAndDropsOnCurvedGround) {
  for (const double height_m : {0.005, 0.04, 0.2, -0.005, -0.04, -0.2}) {
    SCOPED_TRACE(height_m);
    const StepView view{.height_m = height_m, .curvature_per_m = 0.005};
    const Detection detection = FindLevelJumps(view);
    ASSERT_EQ(detection.steps.size(), 1U);
    const Step& step = detection.steps[0];
    EXPECT_NEAR(step.height_m, height_m, 0.001 + 0.1 * std::abs(height_m));
    EXPECT_NEAR(detection.distance_m.value(), 3, 0.08);
    EXPECT_GT(std::abs(step.edge_in_base.front().y() - step.edge_in_base.back().y()), 3);
    for (const Eigen::Vector3d& point : step.edge_in_base) {
      EXPECT_NEAR(point.x(), 3, 0.08);
      EXPECT_NEAR(point.z(), 0.0225 + std::max(height_m, 0.0), 0.03);
    }
    const cv::Rect marks = cv::boundingRect(detection.score >= kPositiveScore);
    EXPECT_NEAR(marks.y, view.Row(std::max(height_m, 0.0)), 9);
    EXPECT_NEAR(marks.br().y, view.Row(0), 9);
  }
}

TEST(LevelJump, MeasuresRisersBelowAndAboveARobotsCamera) {
  for (const double height_m : {0.01, 0.06, 0.15, -0.03, -0.15}) {
    const Detection detection = FindLevelJumps(StepView::Robot(height_m));
    ASSERT_FALSE(detection.steps.empty()) << height_m;
    EXPECT_NEAR(detection.steps[0].height_m, height_m, 0.004);
    EXPECT_NEAR(detection.distance_m.value(), 0.35, 0.02);
  }
}

TEST(LevelJump, FindsASideOnDropOnEitherHand) {
  const StepView view;
  for (const double side : {-1, 1}) {
    const Frame frame =
        ReliefFrame(view, [&](double, double y, int) { return side * y > 0.5 ? -0.1 : 0; });
    const Detection detection = view.Detect(LevelJumpWith(), frame);
    ASSERT_FALSE(detection.steps.empty());
    EXPECT_NEAR(detection.steps[0].height_m, -0.1, 0.005);
    EXPECT_NEAR(detection.steps[0].edge_in_base.at(2).y(), side * 0.5, 0.05);
  }
}

TEST(LevelJump, FindsAStepLowerThanTheNoiseAndKnowsHowWell) {
  const StepView view;
  const auto detect = [&](double height_m) {
    Random random(1);
    return view.Detect(LevelJumpWith(), ReliefFrame(view, [&](double x, double, int) {
                         return (x > 3 ? height_m : 0) + 0.015 * random.Normal();
                       }));
  };
  EXPECT_TRUE(detect(0).steps.empty());
  const Step step = detect(-0.01).steps.at(0);
  EXPECT_LT(step.height_stddev_m.value(), 0.002);
  EXPECT_NEAR(step.height_m, -0.01, 3 * step.height_stddev_m.value());
}

TEST(LevelJump, PassesOverWallsRampsAndGrooves) {
  EXPECT_TRUE(FindLevelJumps({.height_m = 0.9}).steps.empty());
  EXPECT_TRUE(FindLevelJumps(StepView::Robot(0.9)).steps.empty());
  const StepView view;
  for (const double grade : {-1.0 / 12, 1.0 / 12}) {
    const Frame ramp = ReliefFrame(
        view, [&](double x, double, int) { return grade * std::clamp(x - 2, 0.0, 1.0); });
    EXPECT_TRUE(view.Detect(LevelJumpWith(), ramp).steps.empty()) << grade;
  }
  const Frame groove =
      ReliefFrame(view, [](double x, double, int) { return std::abs(x - 2) < 0.01 ? -0.01 : 0; });
  EXPECT_TRUE(view.Detect(LevelJumpWith(), groove).steps.empty());
}

TEST(LevelJump, HeedsItsLimitsAndTheZone) {
  StepView view{.height_m = 0.02};
  const Frame frame = view.Render();
  EXPECT_TRUE(view.Detect(LevelJumpWith({"min_height_m=0.025"}), frame).steps.empty());
  EXPECT_TRUE(view.Detect(LevelJumpWith({"max_height_m=0.015"}), frame).steps.empty());
  EXPECT_TRUE(view.Detect(LevelJumpWith({"min_length_m=5"}), frame).steps.empty());
  view.zone.range_m = {0, 2.5};
  EXPECT_FALSE(view.Detect(LevelJumpWith(), frame).distance_m);
  EXPECT_THAT([] { (void)LevelJumpWith({"min_height_m=0.4"}); }, IsRefusedWith("max_height_m"));
}

TEST(LevelJump, FindsNothingInFramesTooSmallToFilter) {
  for (const cv::Size size : {cv::Size(1, 1), {7, 40}, {40, 9}, {21, 21}}) {
    const StepView view{.camera = Intrinsics::Centred(size, 600)};
    const Detection detection = FindLevelJumps(view);
    EXPECT_EQ(detection.score.size(), size);
    EXPECT_TRUE(detection.steps.empty());
  }
}

TEST(LevelJump, FindsTheRealCurbAndBoardAndNothingOnRealFloors) {
  const std::filesystem::path data = PublicData("real");
  SKIP_WITHOUT(data);
  for (const RealDepth& real : RealDepths()) {
    SCOPED_TRACE(real.file);
    const DepthImage depth = real.Read(data);
    const StepView view{.camera = depth.camera, .base_from_camera = EstimateMount(depth).value()};
    const Detection detection =
        view.Detect(LevelJumpWith(),
                    {.depth = depth, .down_in_camera = -view.base_from_camera.linear().row(2)});
    if (real.file.starts_with("gmrpd-curb/sample2")) {
      EXPECT_NEAR(detection.steps.at(0).height_m, -0.115, 0.015);
    } else if (real.file.starts_with("iphone-low-blocks")) {
      EXPECT_NEAR(detection.steps.at(0).height_m, 0.021, 0.005);
    } else {
      EXPECT_EQ(cv::countNonZero(detection.score), 0);
    }
  }
}

}  // namespace
}  // namespace stepbench
