#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "core/units.h"
#include "detectors/ipm_mrf/border_line.h"
#include "detectors/ipm_mrf/edge_trigger.h"
#include "detectors/ipm_mrf/floor_queues.h"
#include "detectors/ipm_mrf/segmentation.h"
#include "tests/support.h"

namespace stepbench {
namespace {

// Random levels, whose range changes at row `line`.
cv::Mat1b TwoBands(int line, int upper_start, Random random) {
  cv::Mat1b levels(40, 48);
  for (int row = 0; row < levels.rows; ++row) {
    std::generate_n(levels[row], levels.cols,
                    [&] { return (row < line ? upper_start : 0) + random.Below(30); });
  }
  return levels;
}

// Eq. 6, pixel by pixel.
Eigen::ArrayXd DirectDensity(const cv::Mat1b& levels) {
  Eigen::ArrayXd density = Eigen::ArrayXd::Zero(64);
  for (const int level : levels) {
    const Eigen::ArrayXd offsets = Eigen::ArrayXd::LinSpaced(64, 0, 63) - level;
    const Eigen::ArrayXd kernel = (-offsets.square() / (2 * 1.5 * 1.5)).exp();
    density += kernel / kernel.sum();
  }
  density = (density / density.sum()).max(1e-3);
  return density / density.sum();
}

TEST(BorderLine, ScanEqualsTheDoubleIntegral) {
  const AppearanceModel model({.kernel_sigma_levels = 1.5, .min_share = 1e-3});
  const Appearance roi{TwoBands(17, 20, Random(1)), TwoBands(17, 34, Random(2))};
  const auto joint = [&](int first, int end) -> Eigen::ArrayXXd {
    return DirectDensity(roi.intensity.rowRange(first, end)).matrix() *
           DirectDensity(roi.texture.rowRange(first, end)).matrix().transpose();
  };
  const BorderDivergence divergence(model, roi);
  for (int line = 1; line < 40; line += 2) {
    const Eigen::ArrayXXd p = joint(0, line);
    const Eigen::ArrayXXd q = joint(line, 40);
    EXPECT_NEAR(divergence.At(line), (p * (p / q).log() + q * (q / p).log()).sum(), 1e-9);
  }
}

TEST(BorderLine, CoarseThenFineFindsEveryRow) {
  const AppearanceModel model({});
  for (int line = 4; line <= 36; ++line) {
    const Appearance roi{TwoBands(line, 30, Random(1)), TwoBands(line, 34, Random(2))};
    EXPECT_EQ(FindBorderLine(model, roi, 0, {.margin_rows = 4}), line);
    EXPECT_GE(FindBorderLine(model, roi, 21, {.margin_rows = 4}), 21);
    EXPECT_FALSE(FindBorderLine(model, roi, 37, {.margin_rows = 4}));
  }
}

TEST(Appearance, TextureFollowsEquation4) {
  const AppearanceModel model({});
  const cv::Mat1b grey = TwoBands(20, 100, Random(3));
  const cv::Rect region(8, 10, 30, 20);
  const Measurements measured = model.Measure(grey, region);
  constexpr double kScale = 5e7;
  const Appearance appearance = model.Describe(measured, kScale);
  for (const cv::Point pixel : {cv::Point(0, 0), cv::Point(29, 19), cv::Point(12, 9)}) {
    Eigen::Matrix2d g = Eigen::Matrix2d::Identity();
    for (int i = 0; i < 36; ++i) {
      const cv::Point p = region.tl() + pixel + cv::Point(i % 6 - 3, i / 6 - 3);
      const Eigen::Vector2d gradient(grey(p.y, p.x + 1) - grey(p), grey(p.y + 1, p.x) - grey(p));
      g += gradient * gradient.transpose();
    }
    EXPECT_NEAR(measured.det_g(pixel) / g.determinant(), 1, 1e-6);
    EXPECT_EQ(appearance.texture(pixel), std::floor(64 * std::exp(-g.determinant() / kScale)));
    EXPECT_EQ(appearance.intensity(pixel), grey(region.tl() + pixel) / 4);
  }
}

TEST(FloorQueues, PromoteAfterTravelAndExpire) {
  FloorQueues queues({});
  for (int frame = 0; frame < 30; ++frame) {
    const PlanarPose pose{.x_m = 0.07 * frame};
    queues.MoveTo(pose);
    queues.AddCandidate({.odom_from_base = pose});
    queues.AddCandidate({.odom_from_base = pose});
    // The strips from 4 to 14 frames back lie between 0.26 and 1 m.
    EXPECT_EQ(std::ssize(queues.references()), std::clamp(frame - 3, 0, 11)) << frame;
  }
}

TEST(FloorQueues, TurnsDropCandidatesAndThenReferences) {
  FloorQueues queues({});
  queues.AddCandidate({.odom_from_base = {0, 0, Radians(170)}});
  queues.MoveTo({-0.3, 0, Radians(-170)});
  queues.AddCandidate({.odom_from_base = {-0.3, 0, Radians(170)}});
  queues.MoveTo({-0.6, 0, Radians(140)});
  queues.EnsureReference({.odom_from_base = {.x_m = -0.6}});
  ASSERT_EQ(queues.references().size(), 1);
  EXPECT_EQ(queues.references()[0].odom_from_base.x_m, 0);
  queues.MoveTo({-0.6, 0, Radians(120)});
  EXPECT_TRUE(queues.references().empty());
  queues.EnsureReference({});
  EXPECT_EQ(queues.references().size(), 1);
}

TEST(EdgeTrigger, HoldsForThreeFramesAfterAChange) {
  EdgeTrigger trigger({});
  cv::Mat1b rows(80, 320, 100);
  EXPECT_FALSE(trigger.Fires(rows));
  rows.rowRange(0, 20) = 200;
  for (int frame = 0; frame < 6; ++frame) {
    EXPECT_EQ(trigger.Fires(rows), frame <= 3) << frame;
  }
}

TEST(Segmentation, CleanUpKeepsOnlySolidFlaggedGroups) {
  cv::Mat1b expected(20, 40, uchar{0});
  expected(cv::Rect(2, 2, 6, 6)) = 255;
  cv::Mat1b obstacle = expected.clone();
  obstacle(cv::Rect(20, 2, 6, 6)) = 255;
  obstacle.row(15) = 255;
  cv::Mat1b flagged(obstacle.size(), 0);
  flagged.col(4) = 255;
  EXPECT_EQ(cv::norm(RemoveFalsePositives(obstacle, flagged, {}), expected), 0);
}

}  // namespace
}  // namespace stepbench
