#include "core/units.h"
#include "tests/sim/depth_planes.h"

namespace stepbench {
namespace {

const Intrinsics kWide = Intrinsics::Centred({640, 480}, 400);

// Of a wall at 1 m, in mm.
cv::Mat1f WallErrors(const DepthSensor& sensor, int frame = 0) {
  const std::array objects = {Object()};
  return 1000 *
         (MeasureDepth(RenderPlane(kWide, {0, 0, 1}), objects, kWide, sensor, Random(1), frame) -
          1);
}

DepthSensor NoisySensor(std::vector<std::string> keys) {
  keys.emplace_back("noise_m=0.001");
  return SensorWith("ideal", keys);
}

double CorrelationOf(const cv::Mat1f& a, const cv::Mat1f& b) {
  return a.dot(b) / cv::norm(a) / cv::norm(b);
}

double CorrelationAt(const cv::Mat1f& errors, cv::Point lag) {
  const cv::Rect part({}, errors.size() - cv::Size(lag));
  return CorrelationOf(errors(part), errors(part + lag));
}

TEST(DepthPatterns, AShareOfTheErrorStaysFromFrameToFrame) {
  for (const double share : {0.0, 0.6, 1.0}) {
    const DepthSensor sensor = NoisySensor({fmt::format("persistence={}", share)});
    EXPECT_NEAR(CorrelationOf(WallErrors(sensor, 0), WallErrors(sensor, 7)), share, 0.01);
  }
}

TEST(DepthPatterns, StretchedErrorsAreLongerAlongRows) {
  const cv::Mat1f errors = WallErrors(NoisySensor({"correlation_px=6", "stretch=4"}));
  EXPECT_NEAR(CorrelationAt(errors, {12, 0}), std::exp(-1), 0.06);
  EXPECT_NEAR(CorrelationAt(errors, {0, 3}), std::exp(-1), 0.06);
}

TEST(DepthPatterns, BandsRunTheWholeWayAlongRowsOrColumns) {
  const cv::Mat1f rows = WallErrors(NoisySensor({"row_bands.share=0.5", "row_bands.length_px=20"}));
  EXPECT_NEAR(CorrelationAt(rows, {300, 0}), 0.5, 0.08);
  EXPECT_LT(CorrelationAt(rows, {0, 10}), 0);
  const cv::Mat1f columns =
      WallErrors(NoisySensor({"column_bands.share=0.5", "column_bands.length_px=20"}));
  EXPECT_NEAR(CorrelationAt(columns, {0, 300}), 0.5, 0.08);
  EXPECT_THAT([] { NoisySensor({"row_bands.share=0.6", "grain.share=0.6"}); },
              IsRefusedWith("add up to 1.2"));
}

TEST(DepthPatterns, HeavyTailsKeepTheVariance) {
  const cv::Mat1f squares = [] {
    const cv::Mat1f errors = WallErrors(NoisySensor({"tails=0.4"}));
    return cv::Mat1f(errors.mul(errors));
  }();
  const double variance = cv::mean(squares)[0];
  EXPECT_NEAR(variance, 1, 0.08);
  EXPECT_NEAR(cv::mean(squares.mul(squares))[0] / Square(variance), 3 * std::exp(4 * 0.16), 0.8);
}

TEST(DepthPatterns, AMeasuredPatternReplacesWhatPersistsWhereItIsKnown) {
  DepthSensor sensor = NoisySensor({"persistence=0.75"});
  cv::Mat1b known = cv::Mat1b::zeros(240, 320);
  known.colRange(0, 160) = 255;
  sensor.pattern = std::make_shared<FixedPattern>(
      FixedPattern::Of(FixedPattern::Counts(cv::Mat1f(known.size(), -0.002F), known)));
  const cv::Mat1f errors = WallErrors(sensor);
  for (const auto& [first, mean_mm, deviation_mm] : {std::tuple(0, 2.0, 0.5), {340, 0.0, 1.0}}) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(errors.colRange(first, first + 300), mean, deviation);
    EXPECT_NEAR(mean[0], mean_mm, 0.02);
    EXPECT_NEAR(deviation[0], deviation_mm, 0.02);
  }
}

TEST(DepthPatterns, ReflectionsSinkOnlyAGrazingFloor) {
  const Rendering floor = RenderPlane(kWide, {0, 2, 0});
  const cv::Mat1f shares =
      Sense(floor, kWide, SensorWith("ideal", {"sink=0.05"})) / floor.depth_m - 1;
  EXPECT_NEAR(cv::mean(shares.rowRange(260, 305))[0], 0.05, 0.02);  // Beyond 80 degrees.
  EXPECT_LT(cv::mean(shares.rowRange(440, 470))[0], 0.0005);
}

}  // namespace
}  // namespace stepbench
