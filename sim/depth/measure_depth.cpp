#include "sim/depth/measure_depth.h"

#include <cmath>
#include <limits>

#include <boost/math/distributions/normal.hpp>
#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "sim/depth/inverse_depth.h"
#include "sim/depth/noise_field.h"

namespace stepbench {
namespace {

// The sensor's own pixels, or the camera's where those are the coarser.
Intrinsics DepthGrid(const Intrinsics& camera, double focal_px) {
  constexpr int kFewest = 4;
  if (focal_px > kAsFineAsImage * std::max(camera.fx_px, camera.fy_px)) {
    return camera;
  }
  const auto count = [&](int pixels, double camera_focal_px) {
    return std::clamp(cvRound(pixels * focal_px / camera_focal_px), kFewest, pixels);
  };
  return camera.Resized(
      {count(camera.width_px, camera.fx_px), count(camera.height_px, camera.fy_px)});
}

// What a normal field exceeds in this share of its pixels.
float LevelExceededBy(double share) {
  return static_cast<float>(-quantile(boost::math::normal(), std::clamp(share, 1e-12, 1 - 1e-12)));
}

// One frame on its way through a sensor. Each stage returns at once if its effect is off.
class DepthExposure {
 public:
  DepthExposure(const cv::Mat1f& depth_m, const Intrinsics& camera, const DepthSensor& sensor,
                const Random& random, int frame)
      : sensor_(sensor),
        fresh_(random.Fork(frame)),
        fixed_(random.Fork("fixed")),
        output_size_(camera.Size()),
        focal_px_(sensor.focal_px > 0 ? sensor.focal_px : camera.fx_px),
        grid_(sensor.focal_px > 0 ? DepthGrid(camera, focal_px_) : camera),
        grid_per_px_(grid_.fx_px / focal_px_),
        pattern_(sensor.pattern ? sensor.pattern->Resized(grid_.Size()) : FixedPattern()) {
    InvertDepth(depth_m, clean_);
    clean_ = ResampleSurfaces(clean_, grid_.Size());
    measured_ = clean_.clone();
  }

  void BlurEdges();
  void FrayEdges();
  void AddNoise();
  void AddWarp();
  void AddPattern();
  void SinkReflections();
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
  void AddField(std::string_view purpose, NoiseShape shape, double weight, double persistence,
                cv::Mat1f& field) const {
    shape.length_px *= grid_per_px_;
    AddNoiseField(shape, static_cast<float>(weight),
                  {fresh_.Fork(purpose), fixed_.Fork(purpose), persistence}, field);
  }
  [[nodiscard]] cv::Mat1f Field(std::string_view purpose, double length_px,
                                double persistence = 0) const {
    cv::Mat1f field = cv::Mat1f::zeros(grid_.Size());
    AddField(purpose, {.length_px = length_px}, 1, persistence, field);
    return field;
  }
  void AddErrorField(std::string_view purpose, const NoiseShape& shape, double weight,
                     double persistence, cv::Mat1f& field) const;
  [[nodiscard]] cv::Mat1f LayeredNoise() const;
  [[nodiscard]] cv::Mat1f HoleField(std::string_view purpose) const {
    return Field(purpose, sensor_.hole_px > 0 ? sensor_.hole_px : sensor_.correlation_px,
                 sensor_.persistence);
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
  Random fresh_;
  Random fixed_;
  cv::Size output_size_;
  double focal_px_;
  Intrinsics grid_;
  double grid_per_px_;  // Pixels of the grid for each of the sensor's.
  FixedPattern pattern_;
  cv::Mat1f clean_;  // Both are inverse depths on the grid.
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

const cv::Mat1f& DepthExposure::Slants() {
  if (slants_.empty()) {
    cv::Mat1f table(1, 256);
    for (int level = 0; level < table.cols; ++level) {
      table(level) = static_cast<float>(sensor_.Slant(level / 255.0));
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
  constexpr float kAdrift = 0.02F;  // A pixel that moves by more of its depth is on a jump.
  const double sigma = sensor_.blur_px * grid_per_px_;
  const int side = 2 * cvCeil(2.5 * sigma) + 1;
  // A blur that reached the sky or the border would bend planes. NaN marks where it does.
  constexpr float kNone = std::numeric_limits<float>::quiet_NaN();
  ChangeEach([](float w, int) { return w > 0 ? w : kNone; });
  cv::rectangle(measured_, {{0, 0}, measured_.size()}, kNone);
  cv::GaussianBlur(measured_, measured_, {side, side}, sigma);
  const cv::Mat1f luck = sensor_.edge_loss > 0 ? HoleField("edge holes") : cv::Mat1f();
  const float unlucky = LevelExceededBy(sensor_.edge_loss);
  ChangeEach([&, sharp = clean_[0], flights = fresh_.Fork("flying")](float w, int i) {
    const float moved = std::abs(w - sharp[i]);
    if (moved > kAdrift * sharp[i] && !luck.empty() && luck(i) > unlucky) {
      return 0.0F;
    }
    const bool lands =
        moved > sensor_.flying_from * sharp[i] && !flights.Fork(i).Chance(sensor_.flying_share);
    return std::isnan(w) || lands ? sharp[i] : w;
  });
}

// A surface's own error is all in the noise, so a pixel reads its neighbour only across an edge.
void DepthExposure::FrayEdges() {
  constexpr float kBend = 0.01F;
  if (sensor_.lateral_px == 0 && sensor_.lateral_slant_px == 0) {
    return;
  }
  const cv::Mat1f across = Field("across", sensor_.correlation_px);
  const cv::Mat1f down = Field("down", sensor_.correlation_px);
  const cv::Mat1f& slants = Slants();
  const float facing = sensor_.lateral_px * grid_per_px_;
  const float per_slant = sensor_.lateral_slant_px * grid_per_px_;
  cv::Mat1f frayed(measured_.size());
  const cv::Rect image({}, frayed.size());
  for (int row = 0; row < frayed.rows; ++row) {
    for (int col = 0; col < frayed.cols; ++col) {
      const float sigma = facing + per_slant * slants(row, col);
      const cv::Point at(col, row);
      const cv::Point offset(cvRound(sigma * across(at)), cvRound(sigma * down(at)));
      const bool on_edge =
          image.contains(at + offset) && image.contains(at - offset) &&
          std::abs(clean_(at + offset) + clean_(at - offset) - 2 * clean_(at)) > kBend * clean_(at);
      frayed(at) = measured_(on_edge ? at + offset : at);
    }
  }
  measured_ = frayed;
}

// Where a pattern has been measured, the blotches that persist are left to that.
void DepthExposure::AddErrorField(std::string_view purpose, const NoiseShape& shape, double weight,
                                  double persistence, cv::Mat1f& field) const {
  if (!sensor_.pattern || shape.kind != NoiseShape::kBlotches) {
    AddField(purpose, shape, weight, persistence, field);
    return;
  }
  cv::Mat1f fixed = cv::Mat1f::zeros(field.size());
  AddField(purpose, shape, weight * std::sqrt(persistence), 1, fixed);
  cv::accumulateProduct(fixed, pattern_.unknown, field);
  AddField(purpose, shape, weight * std::sqrt(1 - persistence), 0, field);
}

// Of variance 1 once it is registered.
cv::Mat1f DepthExposure::LayeredNoise() const {
  cv::Mat1f field = cv::Mat1f::zeros(grid_.Size());
  const auto add = [&](std::string_view purpose, NoiseShape::Kind kind, const NoiseLayer& layer,
                       double persistence) {
    if (layer.share > 0) {
      AddErrorField(purpose, {kind, layer.length_px, layer.stretch},
                    std::sqrt(layer.share) * InterpolationGain(layer.length_px), persistence,
                    field);
    }
  };
  const NoiseLayer main{sensor_.MainShare(), sensor_.correlation_px, sensor_.stretch};
  add("noise", NoiseShape::kBlotches, main, sensor_.persistence);
  add("grain", NoiseShape::kBlotches, sensor_.grain, sensor_.persistence);
  if (sensor_.tails > 0) {
    const double length_px = std::max(8.0, 3 * sensor_.correlation_px);
    cv::Mat1f gain = Field("tails", length_px, sensor_.persistence);
    gain.convertTo(gain, CV_32F, sensor_.tails, -Square(sensor_.tails));
    cv::exp(gain, gain);
    cv::multiply(field, gain, field);
  }
  add("ripple", NoiseShape::kBlotches, sensor_.ripple, sensor_.pattern_persistence);
  add("row bands", NoiseShape::kRowBands, sensor_.row_bands, sensor_.pattern_persistence);
  add("column bands", NoiseShape::kColumnBands, sensor_.column_bands, sensor_.pattern_persistence);
  return field;
}

void DepthExposure::AddNoise() {
  const NoiseCurves curves(sensor_, focal_px_);
  if (!curves.HasNoise()) {
    return;
  }
  // Published figures were measured on rounded disparities, so rounding supplies its share.
  const float rounding = Square(sensor_.disparity_step_px * InverseDepthPerPx()) / 12;
  const cv::Mat1f field = LayeredNoise();
  // Where slant has no weight, any finite image stands in for it.
  const float* slants = curves.FeelsSlant() ? Slants()[0] : field[0];
  ChangeEach([=, noise = field[0]](float w, int i) {
    const float excess = Square(curves.Noise(w, slants[i])) - rounding;
    const float noisy = w + noise[i] * std::sqrt((excess + std::abs(excess)) / 2);
    return (noisy + std::abs(noisy)) * (w > 0 ? 0.5F : 0.0F);  // max(x, 0) would not vectorise.
  });
}

void DepthExposure::AddWarp() {
  const NoiseCurves curves(sensor_, focal_px_);
  if (!curves.HasWarp()) {
    return;
  }
  cv::Mat1f field = cv::Mat1f::zeros(grid_.Size());
  AddErrorField("warp", {.length_px = sensor_.warp_px, .stretch = sensor_.warp_stretch},
                InterpolationGain(sensor_.warp_px), sensor_.pattern_persistence, field);
  ChangeEach([=, warp = field[0]](float w, int i) {
    const float warped = w + warp[i] * curves.Warp(w);
    return (warped + std::abs(warped)) * (w > 0 ? 0.5F : 0.0F);
  });
}

void DepthExposure::AddPattern() {
  if (sensor_.pattern) {
    cv::accumulate(pattern_.error, measured_, measured_ > cv::abs(pattern_.error));
  }
}

// A floor mirrors what stands behind it, which draws a matcher towards the depth of the image.
void DepthExposure::SinkReflections() {
  if (sensor_.sink == 0) {
    return;
  }
  cv::Mat1f gain = cv::Mat1f(grid_.Size(), static_cast<float>(std::log(sensor_.sink) - 0.5));
  AddField("sink", {.length_px = 0.05 * focal_px_, .stretch = 3}, 1, sensor_.persistence, gain);
  cv::exp(gain, gain);
  ChangeEach([slants = Slants()[0], gains = gain[0]](float w, int i) {
    return w / (1 + gains[i] * DepthSensor::SinkAt(slants[i]));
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
  if (sensor_.baseline_m == 0 || !sensor_.shadows) {
    return;
  }
  cv::Mat1b shadows =
      OcclusionShadows(clean_, *RaysOf(grid_), sensor_.baseline_m, sensor_.left_band);
  if (sensor_.edge_loss > 0) {  // That already says how often the narrow ones are lost.
    const int narrow = 2 * cvRound(sensor_.blur_px * grid_per_px_) + 1;
    cv::morphologyEx(shadows, shadows, cv::MORPH_OPEN, cv::Mat1b::ones(1, narrow));
  }
  measured_.setTo(0, shadows);
}

void DepthExposure::DropWeakReturns(const cv::Mat1w& object_image,
                                    std::span<const Object> objects) {
  if (sensor_.max_incidence_deg == 90 && sensor_.min_signal == 0 && sensor_.hole_share == 0) {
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
  const float unlucky = LevelExceededBy(sensor_.hole_share);
  const cv::Mat1f field = HoleField("drop-outs");
  ChangeEach([&, cosines = Cosines()[0], ids = seen[0], clean = clean_[0], luck = field[0]](float w,
                                                                                            int i) {
    const float cosine = cosines[i] * (1.0F / 255);
    const float diffuse = albedos[ids[i]] * (1 - losses[ids[i]] * (1 - Square(cosine)));
    const float signal = diffuse * cosine * Square(clean[i]);
    const float limit = 1 + spread * luck[i];
    return cosine < limit * min_cosine || signal < limit * min_signal || luck[i] > unlucky ? 0 : w;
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
                       const Intrinsics& camera, const DepthSensor& sensor, const Random& random,
                       int frame) {
  if (sensor == DepthSensor{}) {
    return rendering.depth_m;
  }
  DepthExposure exposure(rendering.depth_m, camera, sensor, random, frame);
  exposure.BlurEdges();
  exposure.FrayEdges();
  exposure.AddNoise();
  exposure.AddWarp();
  exposure.AddPattern();
  exposure.SinkReflections();
  exposure.RoundToSteps();
  exposure.CastShadows();
  exposure.DropWeakReturns(rendering.objects, objects);
  exposure.LimitRange();
  return exposure.RegisteredDepth();
}

Rendering RenderPlane(const Intrinsics& camera, const Eigen::Vector3f& plane) {
  constexpr double kFarthestM = 100;
  const auto rays = RaysOf(camera);
  Rendering rendering{.objects = cv::Mat1w(camera.Size(), 1)};
  cv::addWeighted(rays->x, plane.x(), rays->y, plane.y(), plane.z(), rendering.depth_m);
  cv::threshold(rendering.depth_m, rendering.depth_m, 1 / kFarthestM, 0, cv::THRESH_TOZERO);
  InvertDepth(rendering.depth_m, rendering.depth_m);
  return rendering;
}

}  // namespace stepbench
