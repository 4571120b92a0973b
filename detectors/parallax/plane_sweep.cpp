#include "detectors/parallax/plane_sweep.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "detectors/parallax/brightness.h"
#include "detectors/parallax/matched_blur.h"
#include "detectors/parallax/row_mismatch.h"

namespace stepbench {
namespace {

constexpr float kNotSeen = std::numeric_limits<float>::quiet_NaN();
constexpr double kBlurRatio = 1.25;  // Between the blurs that upright surfaces share.
constexpr int kMostBlurs = 5;
constexpr double kDarkNoiseLight = 15;  // Read noise, as the light whose shot noise equals it.
constexpr float kCostPerMismatch = 1.0F / (kStripPx * kMostPairs);
constexpr float kUnseenCost = 0.1F;

using CostLine = Eigen::Map<Eigen::ArrayXf>;

cv::Mat1f SlopeSquared(const cv::Mat1f& level) {
  cv::Mat1f by_col;
  cv::Mat1f by_row;
  cv::Sobel(level, by_col, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(level, by_row, CV_32F, 0, 1, 3, 1.0 / 8);
  return by_col.mul(by_col) + by_row.mul(by_row);
}

// A difference is judged against noise, and against what a slight shift of an edge would give. A
// pixel of the oldest view covers many present ones on the near floor, so edges count more there.
cv::Mat1f MismatchWeight(const LevelCamera& camera, const Move& move, const cv::Mat1f& level,
                         const cv::Mat1f& blurred, const SweepOptions& options, double noise_grey) {
  cv::Mat1f slope_squared = SlopeSquared(blurred);
  for (int row = 0; row < level.rows; ++row) {
    slope_squared.row(row) *=
        0.5 / std::pow(move.Shrink(camera.AheadM(std::max(0, row - camera.horizon_row()))), 5);
  }
  slope_squared += 0.3 * SlopeSquared(level);
  cv::blur(slope_squared, slope_squared, {3, 3});
  cv::Mat1f weight;
  cv::divide(1,
             Square(options.slack_px) * slope_squared +
                 Square(options.noise_factor * noise_grey) / kMidLight *
                     (cv::max(level, blurred) + kDarkNoiseLight),
             weight);
  weight.setTo(kNotSeen, camera.blind());
  return weight;
}

}  // namespace

PlaneSweep::PlaneSweep(const LevelCamera& camera, const Surfaces& surfaces,
                       const SweepOptions& options, const LightView& present,
                       std::span<const ViewPair> pairs, double noise_grey, cv::Mat1f expected)
    : camera_(camera),
      surfaces_(surfaces),
      options_(options),
      expected_(std::move(expected)),
      earlier_(pairs.size()),
      top_row_(cv::boundingRect(camera.blind() == 0).y) {
  const cv::Mat1f level = WarpToLevel(camera, present.light, LightFromRay(camera, present.lean));
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const ViewPair& pair = pairs[i];
    EarlierLevel& earlier = earlier_[i];
    earlier.move = pair.move;
    cv::Mat1f turned =
        WarpToLevel(camera, pair.earlier->light,
                    LightFromRay(camera, pair.earlier->lean, pair.move.yaw_rad), kNotSeen);
    turned *= ExposureGain(camera, level, turned, pair.move);
    cv::copyMakeBorder(turned, earlier.light, 0, 0, kRowPaddingPx, kRowPaddingPx,
                       cv::BORDER_CONSTANT, kNotSeen);
    earlier.present_as_floor = BlurAsFloor(camera, level, pair.move);
    AddSheen(camera, turned, pair.move, earlier.present_as_floor);
    earlier.present.assign(surfaces.count(), &earlier.present_as_floor);
    for (int surface = surfaces.first_upright(); surface < surfaces.count(); ++surface) {
      const double shrink = pair.move.Shrink(camera.AheadM(surfaces.Nearness(surface, 0)));
      const int step = std::min(kMostBlurs - 1, cvRound(-std::log(shrink) / std::log(kBlurRatio)));
      cv::Mat1f& blurred = blurred_[step];
      if (blurred.empty()) {
        blurred = BlurAsUpright(level, std::pow(kBlurRatio, -step));
      }
      earlier.present[surface] = &blurred;
    }
  }
  weight_ = MismatchWeight(camera, earlier_.back().move, level, earlier_.back().present_as_floor,
                           options, noise_grey);
}

void PlaneSweep::Mismatch(int surface, int row, float* strips) const {
  const float nearness = surfaces_.Nearness(surface, row);
  std::array<RowMatch, kMostPairs> matches;
  for (std::size_t i = 0; i < earlier_.size(); ++i) {
    const EarlierLevel& earlier = earlier_[i];
    const RowInEarlier source = earlier.move.Trace(camera_, row, nearness);
    matches[i] = {.present = (*earlier.present[surface])[row],
                  .upper = earlier.light[source.upper] + kRowPaddingPx,
                  .lower = earlier.light[source.upper + 1] + kRowPaddingPx,
                  .down = source.down,
                  .first_col = source.first_col,
                  .shrink = source.shrink};
  }
  RowMismatch(std::span(matches).first(earlier_.size()),
              {weight_[row], weight_[row] + weight_.cols}, strips);
}

// A reflection, or the ground beyond a drop, seems to lie under the floor, and counts as floor.
void PlaneSweep::JudgeFloor(int row, cv::Mat1f& costs) const {
  constexpr int kMirrorStride = 3;
  const auto floor_nearness = static_cast<float>(row - camera_.horizon_row());
  CostLine floor(costs[Surfaces::kFloor], costs.cols);
  Eigen::ArrayXf below(costs.cols);
  for (int surface = surfaces_.first_upright();
       surfaces_.Nearness(surface, row) < floor_nearness - 1; surface += kMirrorStride) {
    Mismatch(surface, row, below.data());
    floor = floor.min(below * kCostPerMismatch + static_cast<float>(options_.mirror_cost));
    if (surface + kMirrorStride >= surfaces_.count()) {
      break;
    }
  }
  for (int strip = 0; strip < costs.cols; ++strip) {
    floor[strip] +=
        expected_(row, strip) > floor_nearness + 1 ? static_cast<float>(options_.memory_cost) : 0;
  }
}

void PlaneSweep::Costs(int row, cv::Mat1f& costs) const {
  costs.create(surfaces_.count(), camera_.strips());
  std::fill_n(costs[0], costs.rows * costs.cols, kImpossible);
  const auto line = [&](int surface) { return CostLine(costs[surface], costs.cols); };
  for (const int surface : surfaces_.SeenBy(row)) {
    Mismatch(surface, row, costs[surface]);
    const bool raised = surface != Surfaces::kFloor && !surfaces_.IsUpright(surface);
    line(surface) =
        line(surface) * kCostPerMismatch + static_cast<float>(raised ? options_.raised_cost : 0);
  }
  if (row <= camera_.horizon_row()) {
    return;
  }
  // At its foot an upright surface differs from the floor only in its blur, which proves nothing.
  const float foot_nearness = 1.04F * surfaces_.Nearness(Surfaces::kFloor, row) + 1;
  for (int surface = surfaces_.first_upright();
       surface < surfaces_.count() && surfaces_.Nearness(surface, row) < foot_nearness; ++surface) {
    line(surface) = line(surface).max(line(Surfaces::kFloor));
  }
  // A camera that looks down has not seen the top of its frame before. What no view contradicts
  // must not become an obstacle for that.
  for (const int surface : surfaces_.SeenBy(row)) {
    const float nearness = surfaces_.Nearness(surface, row);
    if (surface != Surfaces::kFloor && row >= top_row_ &&
        earlier_.back().move.Trace(camera_, row, nearness).upper < top_row_) {
      line(surface) = line(surface).max(line(Surfaces::kFloor) + kUnseenCost);
    }
  }
  JudgeFloor(row, costs);
}

}  // namespace stepbench
