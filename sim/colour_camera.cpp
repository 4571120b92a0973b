#include "sim/colour_camera.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"

namespace stepbench {
namespace {

// How fast each pixel's content moves across the image, in pixels a second.
cv::Mat2f ImageVelocity(const cv::Mat1f& depth_m, const Intrinsics& camera,
                        const std::function<Eigen::Isometry3d(double)>& pose_after) {
  constexpr double kMomentS = 1e-3;
  constexpr double kSkyM = 1000;
  const Eigen::Isometry3d later_from_now = pose_after(kMomentS).inverse() * pose_after(0);
  const auto rays = RaysOf(camera);
  cv::Mat2f velocity(depth_m.size());
  ParallelFor(depth_m.rows, [&](int row) {
    for (int col = 0; col < depth_m.cols; ++col) {
      const double z_m = depth_m(row, col) > 0 ? depth_m(row, col) : kSkyM;
      const Eigen::Vector2d later =
          camera.Project(later_from_now * (z_m * (*rays)(row, col).cast<double>()));
      velocity(row, col) = cv::Vec2d(later.x() - col, later.y() - row) / kMomentS;
    }
  });
  return velocity;
}

// Each row is read at its own time, with the middle row at the frame's, and gathers light while the
// shutter is open. Both are a slide along the image velocity, which is exact but where a surface is
// uncovered.
Radiance Smeared(const Radiance& radiance, const cv::Mat2f& velocity, double shutter_s,
                 double readout_s) {
  constexpr int kMostTaps = 24;
  const int taps = std::clamp(cvCeil(cv::norm(velocity, cv::NORM_INF) * shutter_s), 1, kMostTaps);
  cv::Mat3f sharp;
  cv::merge(std::vector<cv::Mat>(radiance.begin(), radiance.end()), sharp);
  cv::Mat3f sum = cv::Mat3f::zeros(sharp.size());
  ParallelFor(sharp.rows, [&](int row) {
    cv::Mat2f source(1, sharp.cols);
    cv::Mat3f sample;
    for (int tap = 0; tap < taps; ++tap) {
      const auto time_s = static_cast<float>(((row + 0.5) / sharp.rows - 0.5) * readout_s +
                                             ((tap + 0.5) / taps - 0.5) * shutter_s);
      for (int col = 0; col < sharp.cols; ++col) {
        source(0, col) = cv::Vec2f(col, row) - time_s * velocity(row, col);
      }
      cv::remap(sharp, sample, source, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
      cv::scaleAdd(sample, 1.0 / taps, sum.row(row), sum.row(row));
    }
  });
  std::vector<cv::Mat> planes;
  cv::split(sum, planes);
  return {planes[0], planes[1], planes[2]};
}

// At a strength of 1, light falls as the fourth power of the cosine of a ray's angle.
Radiance Vignetted(const Radiance& radiance, const Intrinsics& camera, double strength) {
  const auto rays = RaysOf(camera);
  const cv::Mat1f secant2 = 1 + rays->x.mul(rays->x) + rays->y.mul(rays->y);
  const cv::Mat1f gain = (1 - strength) + strength / secant2.mul(secant2);
  return {radiance[0].mul(gain), radiance[1].mul(gain), radiance[2].mul(gain)};
}

}  // namespace

void ColourCamera::Declare(Options options) {
  options.Flag("noise", sensor.noise, "Shot and read noise");
  options.Number("full_well_e", sensor.full_well_e, {50, 1e6},
                 "Electrons that make white; 6000 gives noise of about 1.5 grey levels");
  options.Number("read_noise_e", sensor.read_noise_e, {0, 1000}, "Noise in the dark");
  options.Number("exposure_stops", exposure_stops, {-8, 4},
                 "Brighter or darker; each stop doubles");
  options.Number("flicker_stops", flicker_stops, {0, 2}, "Deviation of each frame's exposure");
  options.Number("vignetting", vignetting, {0, 1},
                 "Darkening towards the corners; 1 is a simple lens");
  options.Number("shutter_s", shutter_s, {0, 0.2}, "Exposure time, for motion blur");
  options.Number("readout_s", readout_s, {0, 0.2},
                 "From the top row to the bottom one; 0 is a global shutter");
}

cv::Mat3b ColourCamera::Photograph(const Rendering& rendering, const Intrinsics& camera,
                                   const std::function<Eigen::Isometry3d(double)>& pose_after,
                                   const Random& random) const {
  Radiance radiance = rendering.radiance;
  if (shutter_s > 0 || readout_s > 0) {
    radiance = Smeared(radiance, ImageVelocity(rendering.depth_m, camera, pose_after), shutter_s,
                       readout_s);
  }
  if (vignetting > 0) {
    radiance = Vignetted(radiance, camera, vignetting);
  }
  Photosites exposed = sensor;
  exposed.exposure = std::exp2(exposure_stops + flicker_stops * random.Fork("flicker").Normal());
  return Expose(radiance, exposed, random);
}

}  // namespace stepbench
