#include "detectors/plane_contour/plane_contour.h"

#include "detectors/common/ground_plane.h"
#include "tests/detectors/depth_scenes.h"
#include "tests/support.h"

namespace stepbench {
namespace {

Detection FindContourSteps(const StepView& view) {
  return view.Detect(ConfigurePlaneContour(Options()), view.Render());
}

void ExpectOneStep(const StepView& view) {
  SCOPED_TRACE(fmt::format("{} m high at {} m, curvature {}", view.height_m, view.distance_m,
                           view.curvature_per_m));
  const Detection detection = FindContourSteps(view);
  ASSERT_EQ(detection.steps.size(), 1);
  // Curved ground rises or falls a little between the two treads.
  EXPECT_NEAR(detection.steps[0].height_m, view.height_m,
              view.curvature_per_m == 0 ? 0.0015 : 0.008);
  EXPECT_NEAR(detection.distance_m.value(), view.distance_m, 0.03);
  const cv::Rect marked = cv::boundingRect(detection.score >= kPositiveScore);
  EXPECT_GT(marked.width, 0.85 * view.zone.Pixels(view.camera.Size()).width);
  EXPECT_GE(marked.y, view.Row(std::max(view.height_m, 0.0)) - 3);
  EXPECT_LE(marked.br().y, view.Row(0) + 4);
}

TEST(PlaneContour, MeasuresStepsUpAndDownOnCurvedGround) {
  for (const double curvature_per_m : {0.0, 0.02, -0.02}) {
    for (const double height_m : {0.02, 0.06, -0.06, 0.2}) {
      ExpectOneStep({.height_m = height_m, .curvature_per_m = curvature_per_m});
    }
  }
}

TEST(PlaneContour, MeasuresStepsFromACameraNearTheFloor) {
  for (const double height_m : {0.02, 0.04, -0.04, -0.1}) {
    for (const double distance_m : {0.3, 0.45}) {
      StepView view = StepView::Robot(height_m);
      view.distance_m = distance_m;
      ExpectOneStep(view);
    }
  }
}

TEST(PlaneContour, IgnoresCurvesWallsAndStepsOutOfRange) {
  for (const StepView& view : {StepView{.curvature_per_m = 0.04}, StepView{.height_m = 2},
                               StepView{.zone = {.range_m = {0, 2.5}}, .height_m = 0.1}}) {
    const Detection detection = FindContourSteps(view);
    EXPECT_EQ(cv::countNonZero(detection.score), 0);
    EXPECT_FALSE(detection.distance_m);
  }
}

TEST(PlaneContour, FindsNothingWithoutDepth) {
  const StepView view = StepView::Robot(0.02);
  Frame frame = view.Render();
  frame.depth->counts = 0;
  const Detection detection = view.Detect(ConfigurePlaneContour(Options()), frame);
  EXPECT_EQ(detection.score.size(), view.camera.Size());
  EXPECT_TRUE(detection.steps.empty());
  EXPECT_FALSE(EstimateMount(*frame.depth));
}

TEST(PlaneContour, RefusesAnEmptyRangeOfHeights) {
  EXPECT_THAT([] { return ConfigurePlaneContour(OptionsOf({"min_height_m=0.4"})); },
              IsRefusedWith("min_height_m", "max_height_m"));
}

TEST(PlaneContour, MarksARealCurbAndLeavesRealFloorsNearlyClean) {
  SKIP_WITHOUT(PublicData("real"));
  for (const RealDepth& real : RealDepths()) {
    SCOPED_TRACE(real.file);
    const DepthImage depth = real.Read(PublicData("real"));
    const StepView view{.camera = depth.camera, .base_from_camera = EstimateMount(depth).value()};
    const Detection detection =
        view.Detect(ConfigurePlaneContour(Options()),
                    {.depth = depth, .down_in_camera = -view.base_from_camera.linear().row(2)});
    if (real.file.starts_with("gmrpd-curb/sample2")) {
      ASSERT_FALSE(detection.steps.empty());
      EXPECT_NEAR(detection.steps[0].height_m, -0.115, 0.03);
    } else if (!real.file.starts_with("iphone-low-blocks")) {
      EXPECT_LT(cv::countNonZero(detection.score), 0.003 * detection.score.total());
    }
  }
}

TEST(EstimateMount, PrefersTheFloorToALargerWall) {
  const StepView view{.base_from_camera = BaseFromCamera(1.2, Radians(15), Radians(4)),
                      .distance_m = 1.5,
                      .height_m = 5};
  const Eigen::Isometry3d mount = EstimateMount(*view.Render().depth).value();
  EXPECT_LT((mount.matrix() - view.base_from_camera.matrix()).norm(), 0.02);
}

TEST(EstimateMount, FindsTheFloorInRealFrames) {
  SKIP_WITHOUT(PublicData("real"));
  for (const RealDepth& real : RealDepths()) {
    const Eigen::Isometry3d mount = EstimateMount(real.Read(PublicData("real"))).value();
    EXPECT_NEAR(mount.translation().z(), real.camera_height_m, 0.08) << real.file;
  }
}

}  // namespace
}  // namespace stepbench
