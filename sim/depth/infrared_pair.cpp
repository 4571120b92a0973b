#include "sim/depth/infrared_pair.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"
#include "core/os/parallel.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr int kSlidePx = 1024;  // Of the imagers' pitch. Beyond it the dots repeat.

// Dots on a jittered grid. Laser light interferes with itself, so what a dot looks like depends on
// where it is seen from: the three channels are three such looks.
Texture PaintDots(const StereoHead& head) {
  Random random = Random(0).Fork("dots");
  const int count = cvRound(kSlidePx / head.dot_pitch_px);
  const int reach = cvCeil(3 * head.dot_px);
  cv::Mat3f slide = cv::Mat3f::zeros(kSlidePx, kSlidePx);
  for (int dot = 0; dot < count * count; ++dot) {
    const int row = dot / count;
    const cv::Point2d centre =
        cv::Point2d{dot % count + random.Uniform(), row + random.Uniform()} * kSlidePx / count;
    for (int y = cvRound(centre.y) - reach; y <= cvRound(centre.y) + reach; ++y) {
      for (int x = cvRound(centre.x) - reach; x <= cvRound(centre.x) + reach; ++x) {
        const double light =
            std::exp(-(Square(x - centre.x) + Square(y - centre.y)) / (2 * Square(head.dot_px)));
        for (float& look : slide(y & (kSlidePx - 1), x & (kSlidePx - 1)).val) {
          look += static_cast<float>(light * (1 + random.Spread(1)));
        }
      }
    }
  }
  cv::Mat3w rgb;
  slide.convertTo(rgb, CV_16U, 65535.0 / 3);
  return {rgb, 1};
}

// The projector sits between the imagers. Looks whose phases differ by a right angle are unrelated.
Torch Projector(const DepthSensor& sensor, const Lighting& lighting, const View& left,
                double phase_rad) {
  const StereoHead& head = sensor.stereo.value();
  static Cache<std::pair<double, double>, Texture> slides(/*capacity=*/8);
  const auto slide = slides.Get({head.dot_pitch_px, head.dot_px}, [&] { return PaintDots(head); });
  // Each channel varies by 1 / sqrt(3), and the squares of the three cosines add up to 3 / 2.
  const Eigen::Array3d weights =
      1.0 / 3 +
      std::numbers::sqrt2 * head.speckle * (phase_rad + Eigen::Array3d(0, 2, 4) * kPi / 3).cos();
  return {
      (left.world_from_camera * Eigen::Translation3d(0.58 * sensor.baseline_m, 0, 0)).cast<float>(),
      static_cast<float>(head.projector_lux / (lighting.lux * lighting.infrared)), slide,
      static_cast<float>(kSlidePx / sensor.focal_px), weights.cast<float>() / slide->mean};
}

// The pinhole camera of that focal length that sees what `camera` does, to 60 degrees off its axis.
// More rows above and below keep a window on a sloping floor from running off the image.
Intrinsics Imager(const Intrinsics& camera, double focal_px, int more_rows) {
  constexpr double kWidest = 1.73;
  const auto rays = RaysOf(camera);
  const auto span = [&](const cv::Mat1f& first, const cv::Mat1f& last) {
    const double low = std::max<double>(*std::min_element(first.begin(), first.end()), -kWidest);
    const double high = std::min<double>(*std::max_element(last.begin(), last.end()), kWidest);
    return std::pair(std::max(cvRound((high - low) * focal_px) + 1, 64),
                     -std::round(low * focal_px));
  };
  const auto [width, cx] = span(rays->x.col(0), rays->x.col(camera.width_px - 1));
  const auto [height, cy] = span(rays->y.row(0), rays->y.row(camera.height_px - 1));
  return {width, height + height % 2 + 2 * more_rows, focal_px, focal_px, cx, cy + more_rows};
}

}  // namespace

InfraredPair PhotographInfrared(Renderer& renderer, const Lighting& lighting, const View& view,
                                const DepthSensor& sensor, const Random& random, int frame) {
  const StereoHead& head = sensor.stereo.value();
  const Intrinsics camera = Imager(view.camera, sensor.focal_px, head.window_px);
  Random fresh = random.Fork(frame);
  const double phase_rad = fresh.Spread(kPi);

  // A matcher measures along rows. Down the columns, drawing half of them and filling in the rest
  // blurs about as much as a lens does.
  const Intrinsics drawn = camera.Resized({camera.width_px, camera.height_px / 2});
  std::array<cv::Mat1f, 2> radiance;
  for (int eye = 0; eye < 2; ++eye) {
    View own{drawn, view.world_from_camera * Eigen::Translation3d(eye * sensor.baseline_m, 0, 0),
             view.torches};
    if (head.projector_lux > 0) {
      own.torches.push_back(Projector(sensor, lighting, view, phase_rad + eye * kPi / 2));
    }
    radiance[eye] = renderer.RenderGrey(own);
  }

  const AutoExposure::Setting setting = head.auto_exposure.Meter(
      radiance[0], lighting.lux * lighting.infrared, {head.full_well_e, head.read_noise_e});
  std::array<cv::Mat1b, 2> images;
  ParallelFor(2, [&](int eye) {
    const int side = 2 * cvCeil(2 * head.blur_px) + 1;
    cv::Mat1f light;
    cv::GaussianBlur(radiance[eye], light, {side, side}, head.blur_px,
                     std::sqrt(std::max(Square(head.blur_px) - 0.75, 1e-4)) / 2);
    cv::resize(light, light, camera.Size());
    images[eye] = Expose(light, {setting.exposure}, setting.sensor, fresh.Fork(eye));
  });
  return {camera, images[0], images[1]};
}

}  // namespace stepbench
