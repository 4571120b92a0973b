#include "sim/depth/measure_depth.h"

#include <cmath>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "sim/depth/inverse_depth.h"
#include "sim/depth/noise_field.h"

namespace stepbench {
namespace {

// The sensor's own pixels, or the camera's where those are the coarser.
Intrinsics DepthGrid(const Intrinsics& camera, double focal_px) {
  constexpr int kFewest = 4;
  const auto count = [&](int pixels, double camera_focal_px) {
    return std::clamp(cvRound(pixels * focal_px / camera_focal_px), kFewest, pixels);
  };
  return camera.Resized(
      {count(camera.width_px, camera.fx_px), count(camera.height_px, camera.fy_px)});
}

// One frame on its way through a sensor. Each stage returns at once if its effect is off.
class DepthExposure {
 public:
  DepthExposure(const cv::Mat1f& depth_m, const Intrinsics& camera, const DepthSensor& sensor,
                Random random)
      : sensor_(sensor),
        random_(random),
        output_size_(camera.Size()),
        focal_px_(sensor.focal_px > 0 ? sensor.focal_px : camera.fx_px),
        grid_(sensor.focal_px > 0 ? DepthGrid(camera, focal_px_) : camera),
        grid_per_px_(grid_.fx_px / focal_px_) {
    InvertDepth(depth_m, clean_);
    clean_ = ResampleSurfaces(clean_, grid_.Size());
    measured_ = clean_.clone();
  }

  void BlurEdges();
  void FrayEdges();
  void AddNoise();
  void AddWarp();
  void RoundToSteps();
  void CastShadows();
  void DropWeakReturns(const cv::Mat1w& object_image, std::span<const Object> objects);
  void LimitRange();

  [[nodiscard]] cv::Mat1f RegisteredDepth() {
    cv::Mat1f depth_m = ResampleSurfaces(measured_, output_size_);
    InvertDepth(depth_m, depth_m);
    return depth_m;
  }

 private:
  [[nodiscard]] cv::Mat1f Field(std::string_view purpose, double length_px) const {
    return NoiseField(grid_.Size(), length_px * grid_per_px_, random_.Fork(purpose));
  }
  [[nodiscard]] float InterpolationGain(double length_px) const;
  [[nodiscard]] float InverseDepthPerPx() const {
    return sensor_.baseline_m > 0 ? 1 / (focal_px_ * sensor_.baseline_m) : 0;
  }
  const cv::Mat1b& Cosines();
  const cv::Mat1f& Slants();

  // Replaces each inverse depth w by `change(w, index of the pixel)`.
  template <typename Change>
  void ChangeEach(const Change change) {
    float* __restrict w = measured_[0];
    const int count = static_cast<int>(measured_.total());
    for (int i = 0; i < count; ++i) {
      w[i] = change(w[i], i);
    }
  }

  DepthSensor sensor_;
  Random random_;
  cv::Size output_size_;
  double focal_px_;
  Intrinsics grid_;
  double grid_per_px_;  // Pixels of the grid for each of the sensor's.
  cv::Mat1f clean_;     // Both are inverse depths on the grid.
  cv::Mat1f measured_;
  cv::Mat1b cosines_;  // Both are made when first wanted.
  cv::Mat1f slants_;
};

const cv::Mat1b& DepthExposure::Cosines() {
  if (cosines_.empty()) {
    cosines_ = IncidenceCosines(clean_, *RaysOf(grid_));
  }
  return cosines_;
}

// Nguyen et al.'s theta / (pi/2 - theta), clamped because it diverges at grazing angles.
const cv::Mat1f& DepthExposure::Slants() {
  if (slants_.empty()) {
    cv::Mat1f table(1, 256);
    for (int level = 0; level < table.cols; ++level) {
      const double theta = std::min(std::acos(level / 255.0), Radians(sensor_.slant_clamp_deg));
      table(level) = static_cast<float>(theta / (kPi / 2 - theta));
    }
    cv::LUT(Cosines(), table, slants_);
  }
  return slants_;
}

// Enlarging the grid averages neighbours of correlation rho, which keeps 1 - (1 - rho) / 3 of the
// variance along each axis. Making that good keeps the noise the same at any resolution.
float DepthExposure::InterpolationGain(double length_px) const {
  const double rho = length_px > 0 ? std::exp(-1 / Square(length_px)) : 0;
  return grid_.Size() == output_size_ ? 1 : 3 / (2 + rho);
}

void DepthExposure::BlurEdges() {
  if (sensor_.blur_px == 0) {
    return;
  }
  constexpr float kAdrift = 0.02F;  // A pixel that moves by more of its depth is flying.
  const double sigma = sensor_.blur_px * grid_per_px_;
  const int side = 2 * cvCeil(2.5 * sigma) + 1;
  // A blur that reached the sky or the border would bend planes. NaN marks where it does.
  constexpr float kNone = std::numeric_limits<float>::quiet_NaN();
  ChangeEach([](float w, int) { return w > 0 ? w : kNone; });
  cv::rectangle(measured_, {{0, 0}, measured_.size()}, kNone);
  cv::GaussianBlur(measured_, measured_, {side, side}, sigma);
  ChangeEach([this, sharp = clean_[0], flights = random_.Fork("flying")](float w, int i) {
    const bool flying = std::abs(w - sharp[i]) > kAdrift * sharp[i];
    const bool lands = flying && !flights.Fork(i).Chance(sensor_.flying_share);
    return std::isnan(w) || lands ? sharp[i] : w;
  });
}

void DepthExposure::FrayEdges() {
  if (sensor_.lateral_px == 0 && sensor_.lateral_slant_px == 0) {
    return;
  }
  const cv::Mat1f across = Field("across", sensor_.correlation_px);
  const cv::Mat1f down = Field("down", sensor_.correlation_px);
  const cv::Mat1f& slants = Slants();
  const float facing = sensor_.lateral_px * grid_per_px_;
  const float per_slant = sensor_.lateral_slant_px * grid_per_px_;
  cv::Mat1f frayed(measured_.size());
  for (int row = 0; row < frayed.rows; ++row) {
    for (int col = 0; col < frayed.cols; ++col) {
      const float sigma = facing + per_slant * slants(row, col);
      frayed(row, col) =
          measured_(std::clamp(row + cvRound(sigma * down(row, col)), 0, frayed.rows - 1),
                    std::clamp(col + cvRound(sigma * across(row, col)), 0, frayed.cols - 1));
    }
  }
  measured_ = frayed;
}

// An error e in depth is one of -e w^2 in inverse depth, which leaves invalid pixels at 0.
void DepthExposure::AddNoise() {
  const float constant = sensor_.noise_m;
  const float linear = sensor_.noise_per_m;
  const float quadratic = sensor_.noise_per_m2;
  const float disparity = sensor_.disparity_noise_px * InverseDepthPerPx();
  const float slanted = sensor_.slant_noise_m;
  if (constant + linear + quadratic + disparity + slanted == 0) {
    return;
  }
  const float origin_m = sensor_.noise_origin_m;
  const float slant_gain = sensor_.slant_gain;
  const float gain = InterpolationGain(sensor_.correlation_px);
  // Published figures were measured on rounded disparities, so rounding supplies its share.
  const float rounding = Square(sensor_.disparity_step_px * InverseDepthPerPx()) / 12;
  const cv::Mat1f field = Field("noise", sensor_.correlation_px);
  // Where slant has no weight, any finite image stands in for it.
  const float* slants = slant_gain + slanted > 0 ? Slants()[0] : field[0];
  ChangeEach([=, noise = field[0]](float w, int i) {
    const float beyond = std::abs(1 - origin_m * w);  // |z - origin| w
    const float facing = (constant * w + linear * beyond) * w + quadratic * Square(beyond);
    const float sigma = (facing + disparity) * (1 + slant_gain * slants[i]) +
                        slanted * Square(slants[i] * w) * std::sqrt(w);
    const float excess = Square(gain * sigma) - rounding;
    const float noisy = w + noise[i] * std::sqrt((excess + std::abs(excess)) / 2);
    return (noisy + std::abs(noisy)) * (w > 0 ? 0.5F : 0.0F);  // max(x, 0) would not vectorise.
  });
}

void DepthExposure::AddWarp() {
  const float gain = InterpolationGain(sensor_.warp_px);
  const float constant = gain * sensor_.warp_m;
  const float linear = gain * sensor_.warp_per_m;
  if (constant + linear == 0) {
    return;
  }
  const cv::Mat1f field = Field("warp", sensor_.warp_px);
  ChangeEach([=, warp = field[0]](float w, int i) {
    return std::max(w + warp[i] * (constant * w + linear) * w, 0.0F);
  });
}

void DepthExposure::RoundToSteps() {
  const auto round_to = [&](double step) {
    cv::Mat1i steps;
    measured_.convertTo(steps, CV_32S, 1 / step);
    steps.convertTo(measured_, CV_32F, step);
  };
  if (sensor_.disparity_step_px > 0) {
    round_to(sensor_.disparity_step_px * InverseDepthPerPx());
  }
  if (sensor_.depth_step_m > 0) {
    InvertDepth(measured_, measured_);
    round_to(sensor_.depth_step_m);
    InvertDepth(measured_, measured_);
  }
}

void DepthExposure::CastShadows() {
  if (sensor_.baseline_m > 0) {
    measured_.setTo(
        0, OcclusionShadows(clean_, *RaysOf(grid_), sensor_.baseline_m, sensor_.left_band));
  }
}

void DepthExposure::DropWeakReturns(const cv::Mat1w& object_image,
                                    std::span<const Object> objects) {
  if (sensor_.max_incidence_deg == 90 && sensor_.min_signal == 0) {
    return;
  }
  std::vector<float> albedos = {0};
  std::vector<float> losses = {0};
  for (const Object& object : objects) {
    albedos.push_back(object.material.colour.mean());
    losses.push_back(sensor_.gloss_loss * object.material.gloss);
  }
  cv::Mat1w seen = object_image;
  if (seen.size() != grid_.Size()) {
    cv::resize(object_image, seen, grid_.Size(), 0, 0, cv::INTER_NEAREST_EXACT);
  }
  const float min_cosine = std::sin(Radians(90 - sensor_.max_incidence_deg));
  const float min_signal = sensor_.min_signal;
  const float spread = sensor_.dropout_spread;
  const cv::Mat1f field = Field("drop-outs", sensor_.correlation_px);
  ChangeEach([&, cosines = Cosines()[0], ids = seen[0], clean = clean_[0], luck = field[0]](float w,
                                                                                            int i) {
    const float cosine = cosines[i] * (1.0F / 255);
    const float diffuse = albedos[ids[i]] * (1 - losses[ids[i]] * (1 - Square(cosine)));
    const float signal = diffuse * cosine * Square(clean[i]);
    const float limit = 1 + spread * luck[i];
    return cosine < limit * min_cosine || signal < limit * min_signal ? 0 : w;
  });
}

void DepthExposure::LimitRange() {
  if (sensor_.max_range_m > 0) {
    cv::threshold(measured_, measured_, 1 / sensor_.max_range_m, 0, cv::THRESH_TOZERO);
  }
  if (sensor_.min_range_m > 0) {
    cv::threshold(measured_, measured_, 1 / sensor_.min_range_m, 0, cv::THRESH_TOZERO_INV);
  }
}

}  // namespace

cv::Mat1f MeasureDepth(const Rendering& rendering, std::span<const Object> objects,
                       const Intrinsics& camera, const DepthSensor& sensor, Random random) {
  if (sensor == DepthSensor{}) {
    return rendering.depth_m;
  }
  DepthExposure exposure(rendering.depth_m, camera, sensor, random);
  exposure.BlurEdges();
  exposure.FrayEdges();
  exposure.AddNoise();
  exposure.AddWarp();
  exposure.RoundToSteps();
  exposure.CastShadows();
  exposure.DropWeakReturns(rendering.objects, objects);
  exposure.LimitRange();
  return exposure.RegisteredDepth();
}

}  // namespace stepbench
