#include <opencv2/imgproc.hpp>

#include "core/random.h"
#include "core/units.h"
#include "detectors/flow_mrf/optical_flow.h"
#include "detectors/ipm_mrf/warp_misfits.h"
#include "tests/support.h"

namespace stepbench {
namespace {

cv::Mat1b Blotches(cv::Size size, Random random) {
  cv::Mat1b grey(size);
  for (uchar& level : grey) {
    level = static_cast<uchar>(random.Below(256));
  }
  cv::GaussianBlur(grey, grey, {}, 1.5);
  return grey;
}

TEST(WarpMisfits, DoNotDependOnTheWorldsTriedBefore) {
  const Calibration rig{Intrinsics::Centred({160, 120}, 120),
                        BaseFromCamera(0.1, Radians(5), Radians(4))};
  const PosedImage earlier{Blotches(rig.camera.Size(), Random(1)), {}};
  const PosedImage present{Blotches(rig.camera.Size(), Random(2)), {0.1, 0, 0.02}};
  const auto fresh = [&] { return WarpMisfits({}, rig, {10, 50, 140, 70}, earlier, present); };
  WarpMisfits reused = fresh();
  cv::Mat1b last = reused.Under({});
  for (const double wall_ahead_m : {0.25, 0.4, 0.8, 0.3}) {
    const cv::Mat1b misfits = reused.Under({wall_ahead_m});
    EXPECT_EQ(cv::countNonZero(misfits != fresh().Under({wall_ahead_m})), 0) << wall_ahead_m;
    EXPECT_GT(cv::countNonZero(misfits != last), 0) << wall_ahead_m;
    last = misfits;
  }
}

TEST(Farneback, FindsInARegionWhatItFindsThereInTheWholeImage) {
  const cv::Mat1b scene = Blotches({330, 250}, Random(3));
  const cv::Rect image(0, 0, 320, 240);
  const cv::Mat1b from = scene(image + cv::Point(3, 7));
  const cv::Mat1b to = scene(image);
  const FlowFinder find_flow = MakeFlowFinder({});
  const cv::Mat2f whole = find_flow(from, to, image).shift_px;
  for (const cv::Rect region : {cv::Rect(40, 160, 240, 60), cv::Rect(151, 3, 9, 10)}) {
    const double error_px =
        cv::norm(find_flow(from, to, region).shift_px, whole(region), cv::NORM_L1);
    EXPECT_LT(error_px / region.area(), 0.01) << region;
  }
}

}  // namespace
}  // namespace stepbench
