#include "bench/fit/floor_holes.h"

#include <numeric>

#include <boost/math/distributions/normal.hpp>
#include <opencv2/imgproc.hpp>

#include "core/median.h"
#include "core/units.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

// The values that the first image holds on the floor, from the least up.
std::vector<int> FloorCounts(const FloorFrames& frames) {
  const FloorFrame& seen = *frames.front();
  std::vector<bool> held(1 << 16);
  for (int i = 0; i < static_cast<int>(seen.floor->parts.total()); ++i) {
    held[seen.floor->parts(i) == FloorView::kClear ? seen.frame.depth->counts(i) : 0] = true;
  }
  std::vector<int> counts;
  for (int count = 1; count < std::ssize(held); ++count) {
    if (held[count]) {
      counts.push_back(count);
    }
  }
  return counts;
}

int UnitOf(const std::vector<int>& counts) {
  return std::accumulate(counts.begin(), counts.end(), 0, std::gcd<int, int>);
}

// In inverse depth. Far away, such steps leave gaps among the values that are all of one size.
std::optional<double> DisparityStep(const FloorFrames& frames) {
  const std::vector<int> counts = FloorCounts(frames);
  const int unit = UnitOf(counts);
  std::vector<double> gaps;
  for (std::size_t i = 1; i < counts.size(); ++i) {
    if (counts[i] - counts[i - 1] >= 3 * unit) {
      gaps.push_back(frames.front()->frame.depth->counts_per_m *
                     (1.0 / counts[i - 1] - 1.0 / counts[i]));
    }
  }
  if (gaps.size() < 30 || RankedValue(gaps, 0.8) > 1.4 * RankedValue(gaps, 0.2)) {
    return std::nullopt;
  }
  return Median(gaps);
}

struct HoleCounts {
  static constexpr int kBins = 100;  // By the cosine of incidence.
  Eigen::Array<double, kBins, 1> pixels = decltype(pixels)::Zero();
  Eigen::Array<double, kBins, 1> holes = decltype(pixels)::Zero();
  double rims = 0;  // Holes whose left neighbour has a depth.
  Range depth_m = {HUGE_VAL, 0};
  double weakest_signal = HUGE_VAL;
};

// Where a hole would be the floor's own, and neither a thing's shadow nor the end of the view.
cv::Mat1b PixelsThatTell(const FloorFrame& seen) {
  constexpr int kBorderShare = 16;
  constexpr int kShadowShare = 25;
  const cv::Mat1b holes = seen.frame.depth->counts == 0;
  cv::Mat1b doubtful(holes.size(), 255);
  const cv::Point margin(holes.cols / kBorderShare, holes.rows / kBorderShare);
  // A stereo camera's blind band, at the left, is modelled apart.
  doubtful({cv::Point(2 * margin.x, margin.y), cv::Point(holes.size()) - margin}) = 0;
  cv::Mat1b shadows;
  cv::dilate((seen.floor->parts == FloorView::kOther) & ~holes, shadows,
             cv::Mat1b::ones(1, holes.cols / kShadowShare));
  return (seen.floor->parts == FloorView::kClear) & ~doubtful & ~shadows;
}

HoleCounts CountHoles(const FloorFrames& frames, const Zone& zone) {
  HoleCounts counts;
  for (const auto& seen : frames) {
    const DepthImage& depth = *seen->frame.depth;
    const auto rays = RaysOf(depth.camera);
    const cv::Rect region = zone.Pixels(depth.counts.size());
    const cv::Mat1b telling = PixelsThatTell(*seen);
    for (int row = region.y; row < region.br().y; row += 3) {
      for (int col = region.x; col < region.br().x; ++col) {
        const Eigen::Vector3f ray = (*rays)(row, col);
        const double nearness = seen->floor->plane.dot(ray);
        if (telling(row, col) == 0 || nearness * zone.range_m[1] < 0.7) {
          continue;
        }
        const double cosine = nearness / (ray.norm() * seen->floor->plane.norm());
        const int bin = std::min(HoleCounts::kBins - 1, cvFloor(cosine * HoleCounts::kBins));
        ++counts.pixels[bin];
        if (depth.counts(row, col) == 0) {
          ++counts.holes[bin];
          counts.rims += depth.counts(row, col - 1) > 0 ? 1 : 0;
        } else {
          counts.depth_m = {std::min(counts.depth_m.low, 1 / nearness),
                            std::max(counts.depth_m.high, 1 / nearness)};
          counts.weakest_signal = std::min(counts.weakest_signal, cosine * Square(nearness));
        }
      }
    }
  }
  return counts;
}

}  // namespace

bool ShowsDisparitySteps(const FloorFrames& frames) { return DisparityStep(frames).has_value(); }

void FitSteps(const FloorFrames& frames, DepthSensor& sensor) {
  const DepthImage& depth = *frames.front()->frame.depth;
  if (sensor.focal_px > 0 && sensor.focal_px < kAsFineAsImage * depth.camera.fx_px) {
    return;  // Enlarging the image has blurred the steps.
  }
  const double unit_m = UnitOf(FloorCounts(frames)) / depth.counts_per_m;
  sensor.depth_step_m = unit_m > 0.0005 ? std::min(unit_m, 0.1) : 0;
  sensor.disparity_step_px =
      DisparityStep(frames).value_or(0) * sensor.focal_px * sensor.baseline_m;
}

void FitHoles(const FloorFrames& frames, const Zone& zone, DepthSensor& sensor) {
  constexpr double kDarkAlbedo = 0.05;
  const HoleCounts counts = CountHoles(frames, zone);
  const Eigen::ArrayXd cosines =
      (Eigen::ArrayXd::LinSpaced(HoleCounts::kBins, 0.5, HoleCounts::kBins - 0.5)) /
      HoleCounts::kBins;
  const Eigen::ArrayXd lost = counts.holes / counts.pixels.max(1);
  double least = HUGE_VAL;
  const double usual_deg = sensor.max_incidence_deg;
  for (double incidence_deg = 89.5; incidence_deg > 45; incidence_deg -= 0.5) {
    const Eigen::ArrayXd grazing =
        ((cosines / std::cos(Radians(incidence_deg)) - 1) / sensor.dropout_spread)
            .unaryExpr([](double luck) { return std::erfc(luck / std::numbers::sqrt2) / 2; });
    const Eigen::ArrayXd steep = counts.pixels * (grazing < 0.02).cast<double>();
    const double share = (steep * lost).sum() / std::max(1.0, steep.sum());
    const double misfit =
        (counts.pixels * (grazing.max(share) - lost).square()).sum() / counts.pixels.sum() +
        1e-7 * Square(incidence_deg - usual_deg);
    if (misfit < least) {
      least = misfit;
      sensor.max_incidence_deg = incidence_deg;
      sensor.hole_share = share < 0.002 ? 0 : std::min(share, 0.9);
    }
  }
  // Rice's formula for how often a normal field rises through a level.
  if (const double share = counts.holes.sum() / counts.pixels.sum();
      share > 0.002 && counts.rims > 0) {
    const double level = quantile(boost::math::normal(), std::min(share, 0.99));
    const double length_px = std::exp(-Square(level) / 2) * counts.pixels.sum() /
                             (std::numbers::sqrt2 * kPi * counts.rims);
    const double image_px = frames.front()->frame.depth->camera.fx_px / sensor.focal_px;
    sensor.hole_px = std::clamp(length_px / image_px, 0.5, 100.0);
  }
  sensor.min_range_m = std::min(sensor.min_range_m, 0.8 * counts.depth_m.low);
  sensor.max_range_m = std::max(sensor.max_range_m, 1.2 * counts.depth_m.high);
  sensor.min_signal = std::min(sensor.min_signal, kDarkAlbedo * counts.weakest_signal);
}

}  // namespace stepbench
