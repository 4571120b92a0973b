#include "bench/floors/injection.h"

#include "core/io/image_file.h"
#include "core/median.h"
#include "core/units.h"
#include "tests/bench/real_data.h"
#include "tests/sim/depth_planes.h"

namespace stepbench {
namespace {

struct ImageLine {
  cv::Point left;
  cv::Point right;

  [[nodiscard]] int RowAt(int col) const {
    return left.y + cvRound(1.0 * (col - left.x) * (right.y - left.y) / (right.x - left.x));
  }
};

// Above the line, the floor lies lower by this share of the camera's height.
Rendering DropBeyond(const ImageLine& line, const Intrinsics& camera, const Eigen::Vector3f& plane,
                     double share) {
  Rendering rendering = RenderPlane(camera, plane);
  for (int col = 0; col < camera.width_px; ++col) {
    rendering.depth_m.col(col).rowRange(0, std::clamp(line.RowAt(col), 0, camera.height_px)) *=
        1 + share;
  }
  return rendering;
}

class InjectionIntoSimulation : public testing::Test {
 protected:
  DepthImage Sensed(const Rendering& rendering) const {
    return DepthImage::Quantise(Sense(rendering, camera, sensor), camera);
  }
  Injected Inject(const DepthImage& flat, const Rendering& stepped) const {
    return InjectStep(flat, ViewFloor(flat, std::nullopt).value(), stepped, sensor,
                      Random(1).Fork(0), 0);
  }

  Intrinsics camera = Intrinsics::Centred({640, 480}, 424);
  Eigen::Vector3f plane = FloorPlaneOf(BaseFromCamera(0.6, Radians(40)));
  DepthSensor sensor = SensorWith("realsense-d435");
  ImageLine line = {{0, 280}, {640, 200}};
};

TEST_F(InjectionIntoSimulation, GivesWhatSimulatingTheStepGives) {
  const Rendering stepped = DropBeyond(line, camera, plane, 0.3);
  const DepthImage flat = Sensed(RenderPlane(camera, plane));
  const cv::Rect middle(80, 120, 520, 300);
  const cv::Mat1f simulated = Sensed(stepped).Metres()(middle);
  const cv::Mat1f injected = Inject(flat, stepped).depth.Metres()(middle);
  const cv::Mat1b both = (simulated > 0) & (injected > 0);
  EXPECT_GT(cv::countNonZero(simulated == 0), 150);
  EXPECT_LT(cv::countNonZero((simulated == 0) != (injected == 0)),
            cv::countNonZero(simulated == 0) / 3);
  EXPECT_LT(cv::norm(simulated, injected, cv::NORM_L1, both),
            0.03 * cv::norm(simulated, flat.Metres()(middle), cv::NORM_L1, both));
}

TEST_F(InjectionIntoSimulation, KeepsHolesAndThingsAndScoresNeitherThingsNorTheirFeet) {
  Rendering scene = RenderPlane(camera, plane);
  const cv::Rect box(300, 150, 80, 160);
  scene.depth_m(box) = scene.depth_m(box.br().y, box.x);
  DepthImage flat = Sensed(scene);
  const cv::Rect hole(500, 100, 20, 20);
  flat.counts(hole) = 0;
  const Injected injected = Inject(flat, DropBeyond(line, camera, plane, 0.1));
  const cv::Rect face(310, 160, 60, 120);
  EXPECT_EQ(cv::norm(injected.depth.counts(face), flat.counts(face), cv::NORM_INF), 0);
  EXPECT_EQ(cv::countNonZero(injected.depth.counts(hole)), 0);
  EXPECT_EQ(cv::countNonZero(injected.usable(box)), 0);
  EXPECT_EQ(cv::countNonZero(injected.usable(hole)), hole.area());
}

struct EdgeProfile {
  double width_px = 0;  // From 10% to 90% of the jump, in the median column.
  double holed = 0;     // The share of columns in which it has a hole.
};

EdgeProfile ProfileOf(const DepthImage& depth, const ImageLine& line, int reach_px) {
  std::vector<int> widths_px;
  int holed = 0;
  for (int col = line.left.x; col < line.right.x; ++col) {
    const auto nearness = [&](int step) { return 1.0 / depth.counts(line.RowAt(col) - step, col); };
    const double slope = (nearness(-reach_px) - nearness(-2 * reach_px)) / reach_px;
    const auto share = [&](int step) {
      const auto level = [&](int at) {
        return nearness(at) - nearness(-reach_px) - slope * (at + reach_px);
      };
      return level(step) / level(reach_px);
    };
    if (!std::isfinite(slope + nearness(reach_px))) {
      continue;
    }
    int last = -reach_px;
    while (last < reach_px && !(std::isfinite(share(last)) && share(last) > 0.9)) {
      ++last;
    }
    int first = last;
    bool has_hole = false;
    for (; first > -reach_px && !(std::isfinite(share(first)) && share(first) < 0.1); --first) {
      has_hole = has_hole || !std::isfinite(share(first));
    }
    widths_px.push_back(last - first - 1);
    holed += has_hole ? 1 : 0;
  }
  return {1.0 * Median(widths_px), 1.0 * holed / static_cast<double>(widths_px.size())};
}

// The real edge is copied onto a clear part of the same frame.
TEST(InjectionIntoRealFrames, GivesAnEdgeTheProfileOfARealOne) {
  SKIP_WITHOUT(PublicData("real"));
  struct RealEdge {
    RealFloor frame;
    double pitch_deg;
    double drop_m;
    ImageLine line;
    cv::Point shift;
    int reach_px;
  };
  const Intrinsics iphone = {256, 192, 193.9, 193.9, 129.5, 94.8};
  for (const auto& [frame, pitch_deg, drop_m, line, shift, reach_px] :
       {RealEdge{{"curb", "gmrpd-curb/sample2_depth_u16.png", "", kD415, "realsense-d435"},
                 6.5,
                 0.11,
                 {{170, 465}, {400, 352}},
                 {300, 90},
                 22},
        RealEdge{{"board", "iphone-low-blocks/depth_00000.png", "", iphone, "iphone-lidar"},
                 80,
                 0.021,
                 {{85, 37}, {170, 40}},
                 {0, 131},
                 9}}) {
    const DepthImage real{ReadDepthCounts(frame.Path()), frame.counts_per_m, frame.camera};
    const FloorView floor{FloorPlaneOf(BaseFromCamera(0.5, Radians(pitch_deg))),
                          cv::Mat1b(frame.camera.Size(), FloorView::kClear)};
    DepthSensor sensor = SensorWith(frame.preset);
    sensor.focal_px = frame.camera.fx_px;  // Both images are in the sensor's own pixels.
    const ImageLine copy = {line.left + shift, line.right + shift};
    const EdgeProfile wanted = ProfileOf(real, line, reach_px);
    EdgeProfile got;
    constexpr int kDraws = 8;
    for (int draw = 0; draw < kDraws; ++draw) {
      const EdgeProfile one = ProfileOf(
          InjectStep(real, floor, DropBeyond(copy, frame.camera, floor.plane, drop_m / 0.5), sensor,
                     Random(draw), 0)
              .depth,
          copy, reach_px);
      got = {got.width_px + one.width_px / kDraws, got.holed + one.holed / kDraws};
    }
    fmt::print("{}: {} px and {:.0f}% holed; injected, {:.1f} px and {:.0f}%\n", frame.name,
               wanted.width_px, 100 * wanted.holed, got.width_px, 100 * got.holed);
    EXPECT_NEAR(got.width_px / wanted.width_px, 1, 0.3) << frame.name;
    EXPECT_NEAR(got.holed, wanted.holed, 0.2) << frame.name;
  }
}

}  // namespace
}  // namespace stepbench
