#include "sim/colour_camera.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"

namespace stepbench {
namespace {

// How fast the content of each pixel of a row moves across the image, in pixels a second. `change`
// is the rate at which a point in the camera's axes does.
void RowVelocity(const cv::Mat1f& depth_m, const PixelRays& rays,
                 const Eigen::Matrix<float, 3, 4>& change, int row, Eigen::ArrayX2f& velocity) {
  const auto line = [&](const cv::Mat1f& image, int at) {
    return Eigen::Map<const Eigen::ArrayXf>(image[at], image.cols);
  };
  const auto x = line(rays.x, row);
  const auto y = line(rays.y, row);
  const Eigen::ArrayXf w = line(depth_m, row) / (line(depth_m, row).square() + 1e-30F);
  const auto rate = [&](int axis) {
    return change(axis, 0) * x + change(axis, 1) * y + change(axis, 2) + change(axis, 3) * w;
  };
  // A lens spreads its rays unevenly. Their skew is too slight to matter to a blur.
  const int cols = depth_m.cols;
  const int upper = std::min(row, depth_m.rows - 2);
  Eigen::ArrayXf across(cols);
  across << x.tail(cols - 1) - x.head(cols - 1), x[cols - 1] - x[cols - 2];
  velocity.col(0) = (rate(0) - x * rate(2)) / across;
  velocity.col(1) = (rate(1) - y * rate(2)) / (line(rays.y, upper + 1) - line(rays.y, upper));
}

Eigen::Array3f RadianceAt(const Radiance& radiance, const Eigen::Array2f& place) {
  const int cols = radiance[0].cols;
  const float x = std::clamp(place.x(), 0.0F, cols - 1.001F);
  const float y = std::clamp(place.y(), 0.0F, radiance[0].rows - 1.001F);
  const int col = static_cast<int>(x);
  const int row = static_cast<int>(y);
  Eigen::Array3f value;
  for (int c = 0; c < 3; ++c) {
    const float* corner = radiance[c][0] + row * cols + col;
    const float above = corner[0] + (x - col) * (corner[1] - corner[0]);
    const float below = corner[cols] + (x - col) * (corner[cols + 1] - corner[cols]);
    value[c] = above + (y - row) * (below - above);
  }
  return value;
}

// Each row is read at its own time, with the middle row at the frame's, and gathers light while the
// shutter is open. Both are a slide along the image velocity, which is exact but where a surface is
// uncovered.
Radiance Smeared(const Rendering& rendering, const Intrinsics& camera,
                 const Eigen::Matrix<float, 3, 4>& change, float shutter_s, float readout_s) {
  constexpr float kMostTaps = 24;
  const auto rays = RaysOf(camera);
  const cv::Size size = camera.Size();
  Radiance smeared = {cv::Mat1f(size), cv::Mat1f(size), cv::Mat1f(size)};
  ParallelFor(size.height, [&](int row) {
    Eigen::ArrayX2f velocities(size.width, 2);
    RowVelocity(rendering.depth_m, *rays, change, row, velocities);
    const float read_s = ((row + 0.5F) / size.height - 0.5F) * readout_s;
    for (int col = 0; col < size.width; ++col) {
      const Eigen::Array2f velocity = velocities.row(col);
      const int taps =
          1 + static_cast<int>(std::min(kMostTaps - 1, velocity.abs().maxCoeff() * shutter_s));
      const float share = 1.0F / taps;
      Eigen::Array3f sum = Eigen::Array3f::Zero();
      for (int tap = 0; tap < taps; ++tap) {
        const float time_s = read_s + ((tap + 0.5F) * share - 0.5F) * shutter_s;
        sum += RadianceAt(rendering.radiance, Eigen::Array2f(col, row) - time_s * velocity);
      }
      for (int c = 0; c < 3; ++c) {
        smeared[c](row, col) = share * sum[c];
      }
    }
  });
  return smeared;
}

// A lens scatters what is far too bright into a halo, and into a veil over the whole picture.
Radiance Dazzled(const Radiance& radiance, double white, double glare) {
  constexpr int kCoarsePx = 80;
  const cv::Size size = radiance[0].size();
  Radiance dazzled;
  ParallelFor(3, [&](int c) {
    cv::Mat1f excess;
    cv::resize(cv::max(radiance[c] - white, 0), excess,
               {kCoarsePx, 1 + kCoarsePx * size.height / size.width}, 0, 0, cv::INTER_AREA);
    cv::Mat1f scattered(excess.size(), static_cast<float>(cv::mean(excess)[0] / 4));
    for (const double sigma_px : {1.2, 4.0, 12.0}) {
      cv::GaussianBlur(excess, excess, {}, sigma_px);
      scattered += excess / 4;
    }
    cv::resize(scattered, scattered, size);
    cv::scaleAdd(scattered, glare, radiance[c], dazzled[c]);
  });
  return dazzled;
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
  options.Number("jump_stops", jump_stops, {0, 2},
                 "Deviation of the levels between which automatic exposure jumps");
  options.Number("jump_chance", jump_chance, {0, 1}, "The chance of such a jump in each frame");
  options.Number("vignetting", vignetting, {0, 1},
                 "Darkening towards the corners; 1 is a simple lens");
  options.Number("shutter_s", shutter_s, {0, 0.2}, "Exposure time, for motion blur");
  options.Number("readout_s", readout_s, {0, 0.2},
                 "From the top row to the bottom one; 0 is a global shutter");
  auto_exposure.Declare(options);
  options.Number("glare", glare, {0, 2}, "Share of the light beyond white that the lens scatters");
}

double ColourCamera::ExposureStops(const Random& random, int frame) const {
  const Random jumps = random.Fork("jumps");
  int jumped = jump_stops > 0 ? frame : 0;
  while (jumped > 0 && !jumps.Fork(jumped).Chance(jump_chance)) {
    --jumped;
  }
  return exposure_stops + jump_stops * jumps.Fork(jumped).Fork("level").Normal() +
         flicker_stops * random.Fork("flicker").Fork(frame).Normal();
}

cv::Mat3b ColourCamera::Photograph(const Rendering& rendering, const Lighting& lighting,
                                   const Intrinsics& camera,
                                   const std::function<Eigen::Isometry3d(double)>& pose_after,
                                   const Random& random, int frame) const {
  constexpr double kMomentS = 1e-4;
  Radiance radiance = rendering.radiance;
  const AutoExposure::Setting setting = lighting.uneven
                                            ? auto_exposure.Meter(radiance[1], lighting.lux, sensor)
                                            : AutoExposure::Setting{.sensor = sensor};
  const Eigen::Matrix4d moved = (pose_after(kMomentS).inverse() * pose_after(0)).matrix();
  if (shutter_s + readout_s > 0 && !moved.isIdentity(1e-10)) {
    const Eigen::Matrix4d change = (moved - Eigen::Matrix4d::Identity()) / kMomentS;
    radiance = Smeared(rendering, camera, change.topRows<3>().cast<float>(),
                       shutter_s * setting.shutter_ratio, readout_s);
  }
  if (lighting.uneven && glare > 0) {
    radiance = Dazzled(radiance, 1 / setting.exposure, glare);
  }
  const Light light{setting.exposure * std::exp2(ExposureStops(random, frame)), vignetting,
                    RaysOf(camera)};
  return Expose(radiance, light, setting.sensor, random.Fork(frame));
}

}  // namespace stepbench
