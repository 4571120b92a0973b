#include "detectors/level_jump/jump_filter.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

#include "core/median.h"

namespace stepbench {
namespace {

void BridgeHoles(std::span<float> line) {
  constexpr int kNarrowHole = 4;
  int last = -1;
  for (int x = 0; x < std::ssize(line); ++x) {
    if (std::isnan(line[x])) {
      continue;
    }
    if (last >= 0 && x - last <= kWidestHole + 1) {
      for (int hole = last + 1; hole < x; ++hole) {
        // Narrow holes keep the ground's slope, and wide ones keep a jump sharp.
        const float share = static_cast<float>(hole - last) / static_cast<float>(x - last);
        line[hole] =
            std::lerp(line[last], line[x], x - last <= kNarrowHole ? share : std::round(share));
      }
    }
    last = x;
  }
}

// The sum over both sides of weight times height, with the side before the cell times `before`.
template <typename Weight>
cv::Mat1f FilterSides(const cv::Mat1f& height_m, JumpScale scale, float before,
                      const Weight& weight_of) {
  const int reach = scale.gap + scale.length - 1;
  cv::Mat1f sums(height_m.size(), std::numeric_limits<float>::quiet_NaN());
  for (int row = 0; row < sums.rows; ++row) {
    const float* in = height_m[row];
    float* out = sums[row];
    const int end = sums.cols - reach;
    for (int x = reach; x < end; ++x) {
      out[x] = 0;
    }
    for (int i = 0; i < scale.length; ++i) {
      const float weight = weight_of(i);
      const int offset = scale.gap + i;
      for (int x = reach; x < end; ++x) {
        out[x] += weight * (in[x + offset] + before * in[x - offset]);
      }
    }
  }

  return sums;
}

cv::Mat1f Jumps(const cv::Mat1f& height_m, JumpScale scale) {
  return FilterSides(height_m, scale, -1, [&](int i) { return scale.LevelWeight(i); });
}

SpreadByDepth SpreadOverStrips(const cv::Mat1f& values, const cv::Mat1f& depth_m) {
  constexpr int kStride = 3;
  std::vector<SpreadByDepth::Sample> samples;
  for (int strip = 0; strip < values.rows; ++strip) {
    for (int x = strip % kStride; x < values.cols; x += kStride) {
      if (!std::isnan(values(strip, x)) && depth_m(strip, x) > 0) {
        samples.push_back({depth_m(strip, x), values(strip, x)});
      }
    }
  }
  return SpreadByDepth(std::move(samples));
}

// Walls face the sensor and lie near the horizon, so their noise says little of the ground's.
cv::Mat1f GroundDepths(const cv::Mat1f& height_m, const cv::Mat1f& depth_m,
                       double camera_height_m) {
  constexpr double kShareOfCameraHeight = 0.2;
  constexpr int kLeastShareKept = 4;
  const cv::Mat1b low = height_m < kShareOfCameraHeight * camera_height_m;
  const cv::Mat1b sought = depth_m > 0;
  cv::Mat1f ground_m = depth_m.clone();
  if (kLeastShareKept * cv::countNonZero(low & sought) > cv::countNonZero(sought)) {
    ground_m.setTo(std::numeric_limits<float>::quiet_NaN(), ~low);
  }
  return ground_m;
}

}  // namespace

float JumpScale::SlopeWeight(int i) const {
  return static_cast<float>(6 * (2 * i - length + 1)) /
         static_cast<float>(length * (length * length - 1));
}

float JumpScale::LevelWeight(int i) const {
  return 1 / static_cast<float>(length) -
         static_cast<float>(2 * gap + length - 1) / 2 * SlopeWeight(i);
}

SpreadByDepth::SpreadByDepth(std::vector<Sample> samples) {
  // Bands of equal count, each so deep that an edge cannot fill half of it.
  constexpr int kMostBands = 5;
  constexpr int kLeastSamples = 150;
  constexpr float kMostPower = 3;
  constexpr float kLeastSpread = 2e-5F;
  const int count = static_cast<int>(samples.size());
  const int bands = std::clamp(count / kLeastSamples, std::min(count, 1), kMostBands);
  for (int band = 0; band < bands; ++band) {
    const auto first = samples.begin() + band * count / bands;
    const auto last = samples.begin() + (band + 1) * count / bands;
    std::ranges::nth_element(first, last, samples.end(), {}, &Sample::depth_m);
    std::vector<float> sizes;
    float depth_sum_m = 0;
    for (const Sample& sample : std::span(first, last)) {
      sizes.push_back(std::abs(sample.value));
      depth_sum_m += sample.depth_m;
    }
    knots_.push_back({depth_sum_m / static_cast<float>(sizes.size()),
                      std::max(kLeastSpread, kStddevPerMedian * Median(sizes))});
    // No sensor's noise grows faster than this. Where the spread does, an edge fills the band.
    if (band > 0) {
      const Sample& near = knots_[band - 1];
      knots_[band].value =
          std::min(knots_[band].value,
                   2 * near.value * std::pow(knots_[band].depth_m / near.depth_m, kMostPower));
    }
  }
  if (bands > 1 && knots_[bands - 1].depth_m > knots_[bands - 2].depth_m) {
    const auto [near_m, near] = knots_[bands - 2];
    const auto [far_m, far] = knots_[bands - 1];
    far_power_ = std::clamp(std::log(far / near) / std::log(far_m / near_m), 1.0F, kMostPower);
  }
}

float SpreadByDepth::At(float depth_m) const {
  if (knots_.empty()) {
    return std::numeric_limits<float>::infinity();
  }
  if (depth_m <= knots_.front().depth_m) {
    return knots_.front().value;
  }
  for (std::size_t i = 1; i < knots_.size(); ++i) {
    const Sample& near = knots_[i - 1];
    const Sample& far = knots_[i];
    if (depth_m <= far.depth_m) {
      return near.value +
             (far.value - near.value) * (depth_m - near.depth_m) / (far.depth_m - near.depth_m);
    }
  }
  return knots_.back().value * std::pow(depth_m / knots_.back().depth_m, far_power_);
}

FilledScan::FilledScan(const HeightScan& scan)
    : height_m(scan.height_m.clone()),
      strip_height_m(cv::Mat1f::zeros(scan.Strips(), scan.height_m.cols)),
      strip_depth_m(strip_height_m.size()) {
  const int width = height_m.cols;
  for (int strip = 0; strip < scan.Strips(); ++strip) {
    float* mean_m = strip_height_m[strip];
    for (int line = strip * kStripLines; line < (strip + 1) * kStripLines; ++line) {
      float* line_m = height_m[line];
      BridgeHoles({line_m, static_cast<std::size_t>(width)});
      for (int x = 0; x < width; ++x) {
        mean_m[x] += line_m[x] / kStripLines;
      }
    }
    const int middle = strip * kStripLines + kStripLines / 2;
    const std::span depth_m(strip_depth_m[strip], width);
    std::copy_n(scan.depth_m[middle], width, depth_m.begin());
    for (int x = 0; x < width; ++x) {
      if (scan.sought(middle, x) == 0) {
        depth_m[x] = std::numeric_limits<float>::quiet_NaN();
      }
    }
    BridgeHoles(depth_m);
  }
  ground_depth_m = GroundDepths(strip_height_m, strip_depth_m, scan.camera_height_m);
  // A second difference, which is zero on a plane, has three times the variance of a first.
  constexpr JumpScale kApart{8, 1};
  const cv::Mat1f sides_m = FilterSides(strip_height_m, kApart, 1, [](int) { return 1.0F; });
  const cv::Mat1f bends_m = (sides_m - 2 * strip_height_m) / std::numbers::sqrt3;

  level_noise_m = SpreadOverStrips(bends_m, ground_depth_m);
}

JumpField FilterJumps(const FilledScan& scan, JumpScale scale) {
  // The two sides' slopes differ by noise alone on any plane, however steep.
  const cv::Mat1f bends = FilterSides(scan.strip_height_m, scale, 1, [&](int i) {
    return scale.SlopeWeight(i) / std::numbers::sqrt2_v<float>;
  });
  return {.scale = scale,
          .jump_m = Jumps(scan.height_m, scale),
          .jump_noise_m = SpreadOverStrips(Jumps(scan.strip_height_m, scale), scan.ground_depth_m),
          .slope_noise_m = SpreadOverStrips(bends, scan.ground_depth_m),
          .level_noise_m = scan.level_noise_m};
}

}  // namespace stepbench
