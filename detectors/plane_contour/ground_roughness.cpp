#include "detectors/plane_contour/ground_roughness.h"

#include <algorithm>
#include <cmath>

#include "core/median.h"
#include "detectors/plane_contour/crossing.h"

namespace stepbench {
namespace {

// Each band of depth is a quarter farther than the last, from 10 cm to about 20 m.
constexpr int kDepthBands = 24;

int DepthBand(float depth_m) {
  return std::clamp(cvFloor(std::log(depth_m / 0.1) / std::log(1.25)), 0, kDepthBands - 1);
}

// Second differences of height, which a slope does not affect, scaled to the error of one point.
std::vector<std::vector<float>> BendsByBand(const PointCloud& cloud, const Plane& ground,
                                            const cv::Mat1b& mask, double scale_px_at_1_m) {
  constexpr int kSamples = 20000;
  constexpr float kNearGroundM = 0.06F;
  const auto height = [&](cv::Point pixel) { return ground.signedDistance(cloud(pixel)); };
  std::vector<std::vector<float>> bends(kDepthBands);
  Random random(0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const cv::Point pixel{random.Below(mask.cols), random.Below(mask.rows)};
    if (mask(pixel) == 0 || std::abs(height(pixel)) > kNearGroundM) {
      continue;
    }
    const float depth_m = cloud(pixel).z();
    const double reach_px = scale_px_at_1_m / depth_m;
    const cv::Point offset{cvRound(random.Spread(reach_px)), cvRound(random.Spread(reach_px))};
    if (cloud.Valid(pixel + offset) && cloud.Valid(pixel - offset)) {
      const float bend_m = height(pixel - offset) - 2 * height(pixel) + height(pixel + offset);
      bends[DepthBand(depth_m)].push_back(std::abs(bend_m) / std::sqrt(6.0F));
    }
  }
  return bends;
}

}  // namespace

GroundRoughness::GroundRoughness(const PointCloud& cloud, const Plane& ground,
                                 const cv::Mat1b& mask, double focal_px, double scale_m) {
  constexpr std::size_t kLeastSamples = 20;
  std::optional<float> roughness_m;
  for (const std::vector<float>& bends : BendsByBand(cloud, ground, mask, scale_m * focal_px)) {
    if (bends.size() >= kLeastSamples) {
      // Noise grows smoothly with depth. A sudden rise is a step across the view.
      const float median_m = Median(bends);
      roughness_m = roughness_m ? std::min(median_m, 2 * *roughness_m + 1e-4F) : median_m;
    }
    by_band_m_.push_back(roughness_m.value_or(0));
  }
}

float GroundRoughness::At(float depth_m) const { return by_band_m_[DepthBand(depth_m)]; }

}  // namespace stepbench
