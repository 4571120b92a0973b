#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "core/io/image_file.h"
#include "tests/sim/depth_planes.h"

namespace stepbench {
namespace {

// Each region is a rectangle of bare floor at the foot of the frame, chosen in the colour image.
struct RealFloor {
  std::string_view name;
  std::string_view file;
  Intrinsics camera;
  cv::Rect region;
  std::string_view preset;
  std::vector<std::string> overrides;
};

std::vector<RealFloor> RealFloors() {
  const Intrinsics d415 = Intrinsics::Centred({1280, 720}, 925);
  const std::vector<std::string> as_d415 = {"focal_px=925", "baseline_m=0.055"};
  const cv::Rect ahead(320, 480, 560, 220);
  return {
      {"iphone-library", "flat-iphone/arkit_depth.png", Intrinsics::Centred({256, 192}, 212),
       cv::Rect(64, 141, 188, 47), "iphone-lidar"},
      {"iphone-close", "iphone-low-blocks/depth_00000.png",
       Intrinsics{256, 192, 193.9, 193.9, 129.5, 94.8}, cv::Rect(4, 162, 248, 26), "iphone-lidar"},
      {"d415-corridor", "gmrpd-curb/sample1_depth_u16.png", d415, ahead, "realsense-d435", as_d415},
      {"d415-pavement", "gmrpd-curb/sample2_depth_u16.png", d415, ahead, "realsense-d435",
       as_d415}};
}

struct FloorFit {
  Eigen::Vector3d plane;
  cv::Mat1f residual_mm;  // Distance from the plane.
  cv::Mat1b valid;
  double rms_mm = 0;
  double length_px = 0;
};

// The lag at which the mean of the autocorrelations along rows and columns falls to 1 / e.
double CorrelationLength(const FloorFit& fit) {
  const auto covariance = [&](cv::Point lag) {
    const cv::Rect part({0, 0}, fit.valid.size() - cv::Size(lag));
    return fit.residual_mm(part).dot(fit.residual_mm(part + lag)) /
           cv::countNonZero(fit.valid(part) & fit.valid(part + lag));
  };
  const double variance = covariance({0, 0});
  double before = 1;
  for (int lag = 1; lag < fit.valid.rows; ++lag) {
    const double now = (covariance({lag, 0}) + covariance({0, lag})) / (2 * variance);
    if (now < std::exp(-1)) {
      return lag - (std::exp(-1) - now) / (before - now);
    }
    before = now;
  }
  return std::numeric_limits<double>::infinity();  // The region is too small to tell.
}

// Least squares in inverse depth, with no outlier removed.
FloorFit FitFloor(const cv::Mat1f& depth_m, const RealFloor& floor) {
  const auto rays = RaysOf(floor.camera);
  const cv::Mat1f z = depth_m(floor.region);
  FloorFit fit{.residual_mm = cv::Mat1f(z.size(), 0), .valid = z > 0};
  std::vector<cv::Point> pixels;
  cv::findNonZero(fit.valid, pixels);
  const auto ray = [&](cv::Point p) -> Eigen::Vector3d {
    return (*rays)(floor.region.y + p.y, floor.region.x + p.x).cast<double>();
  };
  Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();
  for (const cv::Point p : pixels) {
    moments += ray(p) * ray(p).transpose();
    sums += ray(p) / z(p);
  }
  fit.plane = moments.inverse() * sums;
  for (const cv::Point p : pixels) {
    fit.residual_mm(p) = 1000 * (1 - z(p) * fit.plane.dot(ray(p))) / fit.plane.norm();
  }
  fit.rms_mm = cv::norm(fit.residual_mm) / std::sqrt(pixels.size());
  fit.length_px = CorrelationLength(fit);
  return fit;
}

// The real floor beside simulated ones, from -10 mm in blue to 10 mm in red. Holes are black.
cv::Mat3b DrawResiduals(const RealFloor& floor, const std::vector<FloorFit>& fits) {
  std::vector<cv::Mat> tiles;
  for (const FloorFit& fit : fits) {
    cv::Mat tile;
    fit.residual_mm.convertTo(tile, CV_8U, 12.75, 127.5);
    cv::applyColorMap(tile, tile, cv::COLORMAP_TURBO);
    tile.setTo(0, ~fit.valid);
    cv::resize(tile, tile, {320, 320 * tile.rows / tile.cols}, 0, 0, cv::INTER_AREA);
    cv::copyMakeBorder(tile, tile, 22, 4, 4, 4, cv::BORDER_CONSTANT, cv::Scalar::all(255));
    const std::string caption =
        fmt::format("{}: {:.1f} mm, {:.0f} px", tiles.empty() ? floor.name : "simulated",
                    fit.rms_mm, fit.length_px);
    cv::putText(tile, caption, {4, 16}, cv::FONT_HERSHEY_SIMPLEX, 0.45, 0, 1, cv::LINE_AA);
    tiles.push_back(tile);
  }
  cv::Mat3b row;
  cv::hconcat(tiles, row);
  return row;
}

// Prints the deciles beside it, because one frame of smooth noise varies much.
double MedianOf(std::vector<FloorFit> fits, double FloorFit::* figure) {
  std::ranges::sort(fits, {}, figure);
  const auto at = [&](double share) { return fits[share * fits.size()].*figure; };
  fmt::print("  simulated {:.2f} ({:.2f} to {:.2f})\n", at(0.5), at(0.1), at(0.9));
  return at(0.5);
}

TEST(RealFloors, SimulatedOnesAreAsRoughAndAsSmooth) {
  SKIP_WITHOUT(PublicData("real"));
  cv::Mat3b figure;
  for (const RealFloor& floor : RealFloors()) {
    SCOPED_TRACE(floor.name);
    cv::Mat1f depth_m;
    ReadDepthCounts(PublicData("real") / floor.file).convertTo(depth_m, CV_32F, 0.001);
    const FloorFit real = FitFloor(depth_m, floor);
    const Rendering clean = RenderPlane(floor.camera, real.plane);
    const DepthSensor sensor = SensorWith(floor.preset, floor.overrides);
    std::vector<FloorFit> simulated(41);
    for (int frame = 0; frame < std::ssize(simulated); ++frame) {
      simulated[frame] = FitFloor(Sense(clean, floor.camera, sensor, frame), floor);
    }
    fmt::print("{}: {:.2f} mm, {:.1f} px\n", floor.name, real.rms_mm, real.length_px);
    EXPECT_NEAR(MedianOf(simulated, &FloorFit::rms_mm) / real.rms_mm, 1, 0.3);
    EXPECT_NEAR(std::log2(MedianOf(simulated, &FloorFit::length_px) / real.length_px), 0, 1);
    figure.push_back(DrawResiduals(floor, {real, simulated[0], simulated[1]}));
  }
  if (const char* path = std::getenv("STEPBENCH_SENSOR_FIGURE")) {
    WriteImage(path, figure);
  }
}

}  // namespace
}  // namespace stepbench
