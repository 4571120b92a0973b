#include "detectors/parallax/pair_fit.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/median.h"
#include "core/units.h"
#include "detectors/parallax/matched_blur.h"

namespace stepbench {
namespace {

constexpr int kPatchCols = 24;
constexpr int kPatchRows = 8;
constexpr int kFloorPatchStride = 6;
constexpr double kSampleWorth = 0.2;  // Neighbouring samples share their errors.
constexpr float kLeastNoiseGrey = 0.3F;
constexpr int kHazyRows = 8;  // Under the horizon, where the floor has most likely ended.

// Robust twice over: a patch that fits badly as a whole is probably not what it was taken for, and
// within a patch a sample may be astray.
template <typename Errors>
Errors RootWeights(const Errors& errors, float patch_variance, float noise_variance) {
  const float patch_weight =
      1 / ((noise_variance + patch_variance) * (1 + patch_variance / (8 * noise_variance)));
  return std::sqrt(patch_weight) /
         (1 + errors.square() / (8 * noise_variance + 2 * patch_variance));
}

}  // namespace

struct PairFit::Pose {
  Eigen::Matrix3f upright_from_ray;  // Undoes the present lean.
  Eigen::Matrix3f earlier_from_ray;
  float right_m;
  float ahead_m;
  float gain;
};

// A patch as the earlier view shows it.
struct PairFit::Glimpse {
  Lanes x;  // The present rays, less the lean.
  Lanes y;
  Lanes per_m;
  Lanes light;
  Lanes error;                  // In grey levels, less its mean.
  std::array<Lanes, 3> by_ray;  // Its derivative by the earlier ray.
};

PairFit::PairFit(const LevelCamera& camera, const cv::Mat1f& level, const cv::Mat1f& expected,
                 const ViewPair& pair)
    : camera_(&camera), earlier_(pair.earlier->light) {
  const cv::Mat1f floor = BlurAsFloor(camera, level, pair.move);
  const int horizon = camera.horizon_row();
  for (int left = level.cols % kPatchCols / 2; left + kPatchCols <= level.cols;
       left += kPatchCols) {
    const cv::Range strips(left / kStripPx, (left + kPatchCols) / kStripPx);
    for (int top = level.rows - kPatchRows - 2; top >= horizon + kHazyRows;
         top -= kFloorPatchStride) {
      if (cv::countNonZero(expected(cv::Range(top, top + kPatchRows), strips)) == 0) {
        AddPatch(floor, {left, top, kPatchCols, kPatchRows}, std::nullopt);
      }
    }
    for (int top = horizon - kPatchRows; top >= 0; top -= kPatchRows) {
      const float nearness = expected(top + kPatchRows / 2, (strips.start + strips.end) / 2);
      AddPatch(level, {left, top, kPatchCols, kPatchRows}, 1 / camera.AheadM(nearness));
    }
  }
}

void PairFit::AddPatch(const cv::Mat1f& image, cv::Rect area, std::optional<float> per_m) {
  if (camera_->blind()(area.tl()) != 0 || camera_->blind()(area.br() - cv::Point(1, 1)) != 0) {
    return;
  }
  Patch patch;
  patch.per_m = per_m;
  for (int i = 0; i < kSamples; ++i) {
    const int row = area.y + i / 2;
    const int col = area.x + (i / 2 * 5) % (kPatchCols / 2) + i % 2 * kPatchCols / 2;
    patch.x[i] = static_cast<float>((col - camera_->centre_col()) / camera_->focal_px());
    patch.y[i] = static_cast<float>((row - camera_->horizon_row()) / camera_->focal_px());
    patch.light[i] = image(row, col);
  }
  patch.levels_per_light = std::sqrt(kMidLight / patch.light.mean());
  if (std::isfinite(patch.levels_per_light)) {
    patches_.push_back(patch);
  }
}

PairFit::Pose PairFit::PoseOf(const Unknowns& x) const {
  const Eigen::Matrix3d unlean =
      camera_->PinholeFromRay({x[kPitch], x[kRoll]}).inverse() * camera_->PinholeFromRay({});
  return {unlean.cast<float>(),
          LightFromRay(*camera_, {x[kEarlierPitch], x[kEarlierRoll]}, x[kYaw]).cast<float>(),
          static_cast<float>(x[kRight]), static_cast<float>(x[kAhead]),
          static_cast<float>(x[kGain])};
}

bool PairFit::Look(const Pose& pose, const Patch& patch, Glimpse& glimpse) const {
  const auto unlean = [&](int i) -> Lanes {
    const Eigen::Matrix3f& m = pose.upright_from_ray;
    return m(i, 0) * patch.x + m(i, 1) * patch.y + m(i, 2);
  };
  const Lanes unit = unlean(2).inverse();
  glimpse.x = unlean(0) * unit;
  glimpse.y = unlean(1) * unit;
  glimpse.per_m = patch.per_m ? Lanes(Lanes::Constant(*patch.per_m))
                              : Lanes(glimpse.y / static_cast<float>(camera_->height_m()));
  const Eigen::Matrix3f& m = pose.earlier_from_ray;
  const auto project = [&](int i) -> Lanes {
    return m(i, 0) * (glimpse.x + pose.right_m * glimpse.per_m) + m(i, 1) * glimpse.y +
           m(i, 2) * (1 + pose.ahead_m * glimpse.per_m);
  };
  const Lanes scale = project(2).inverse();
  const Lanes col = project(0) * scale;
  const Lanes row = project(1) * scale;
  if (!(scale > 0 && col >= 0 && row >= 0 && col < static_cast<float>(earlier_.cols - 1) &&
        row < static_cast<float>(earlier_.rows - 1))
           .all()) {
    return false;
  }

  const Eigen::Array<int, kSamples, 1> left = col.cast<int>();
  const Eigen::Array<int, kSamples, 1> upper = row.cast<int>();
  std::array<Lanes, 4> corners;
  for (int i = 0; i < kSamples; ++i) {
    for (int corner = 0; corner < 4; ++corner) {
      corners[corner][i] = earlier_(upper[i] + corner / 2, left[i] + corner % 2);
    }
  }
  const Lanes across = col - left.cast<float>();
  const Lanes down = row - upper.cast<float>();
  const Lanes top = corners[0] + across * (corners[1] - corners[0]);
  const Lanes by_row = corners[2] + across * (corners[3] - corners[2]) - top;
  const Lanes by_col = (1 - down) * (corners[1] - corners[0]) + down * (corners[3] - corners[2]);
  glimpse.light = top + down * by_row;
  glimpse.error = patch.levels_per_light * (pose.gain * glimpse.light - patch.light);
  glimpse.error -= glimpse.error.mean();
  for (int i = 0; i < 3; ++i) {
    glimpse.by_ray[i] = patch.levels_per_light * scale *
                        (by_col * (m(0, i) - col * m(2, i)) + by_row * (m(1, i) - row * m(2, i)));
  }
  return true;
}

double PairFit::MeanError(const Unknowns& x) const {
  constexpr float kLargestGrey = 6;
  const Pose pose = PoseOf(x);
  double sum = kLargestGrey;
  int count = 1;
  Glimpse glimpse;
  for (std::size_t i = 0; i < patches_.size(); i += 2) {
    if (Look(pose, patches_[i], glimpse)) {
      sum += glimpse.error.abs().min(kLargestGrey).mean();
      ++count;
    }
  }
  return sum / count;
}

// A small turn about an axis moves a ray by the axis crossed with the ray.
PairFit::Terms PairFit::TermsOf(const Pose& pose, const Patch& patch, const Glimpse& g) const {
  const auto& [by_x, by_y, by_z] = g.by_ray;
  const Lanes moved_x = g.x + pose.right_m * g.per_m;
  const Lanes moved_z = 1 + pose.ahead_m * g.per_m;
  const Lanes by_per_m = by_x * pose.right_m + by_z * pose.ahead_m;
  // A ray that drops meets the floor sooner.
  const Lanes by_drop =
      by_y + by_per_m * static_cast<float>(patch.per_m ? 0 : 1 / camera_->height_m());
  Terms terms;
  terms.col(kPitch) = by_drop - by_z * g.y;
  terms.col(kRoll) = by_x * g.y - by_drop * g.x;
  terms.col(kEarlierPitch) = by_z * g.y - by_y * moved_z;
  terms.col(kEarlierRoll) = by_y * moved_x - by_x * g.y;
  terms.col(kYaw) = by_x * moved_z - by_z * moved_x;
  terms.col(kRight) = by_x * g.per_m;
  terms.col(kAhead) = by_z * g.per_m;
  terms.col(kGain) = patch.levels_per_light * g.light;
  terms.col(kError) = g.error;
  terms.col(kBrightness) = 1;
  terms.col(kPerM) = by_per_m;
  return terms;
}

float PairFit::Eliminate(int term, float stiffness, Terms& terms) {
  const Lanes own = terms.col(term);
  const float norm = own.square().sum() + stiffness;
  const float step = (own * terms.col(kError)).sum() / norm;
  for (int i = 0; i < terms.cols(); ++i) {
    terms.col(i) -= own * ((own * terms.col(i)).sum() / norm);
  }
  return step;
}

PairFit::NormalEquations PairFit::Linearise(const Unknowns& x) {
  const Pose pose = PoseOf(x);
  Eigen::Matrix<float, kUnknownCount, kError + 1> sums = decltype(sums)::Zero();
  std::vector<float> floor_errors;
  Glimpse g;
  for (Patch& patch : patches_) {
    if (!Look(pose, patch, g)) {
      continue;
    }
    Terms terms = TermsOf(pose, patch, g);
    const float variance = g.error.square().mean();
    terms.colwise() *= RootWeights(g.error, variance, Square(noise_grey_));
    Eliminate(kBrightness, 0, terms);
    if (patch.per_m) {
      *patch.per_m = std::max(0.0F, *patch.per_m - Eliminate(kPerM, 1, terms));
    } else {
      floor_errors.push_back(variance);
    }
    for (int j = 0; j <= kError; ++j) {
      for (int i = 0; i <= std::min(j, kUnknownCount - 1); ++i) {
        sums(i, j) += (terms.col(i) * terms.col(j)).sum();
      }
    }
  }
  if (!floor_errors.empty()) {
    noise_grey_ = std::max(kLeastNoiseGrey, std::sqrt(RankedValue(floor_errors, 0.4)));
  }
  const Eigen::Matrix<double, kUnknownCount, kError + 1> scaled =
      kSampleWorth * sums.cast<double>();
  return {scaled.leftCols<kUnknownCount>().selfadjointView<Eigen::Upper>(), scaled.col(kError)};
}

}  // namespace stepbench
