#include "detectors/ipm_mrf/appearance.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {

AppearanceModel::AppearanceModel(const AppearanceOptions& options)
    : options_(options), kernel_(options.levels, options.levels), level_of_grey_(1, 256) {
  for (int from = 0; from < levels(); ++from) {
    for (int to = 0; to < levels(); ++to) {
      kernel_(to, from) = std::exp(-0.5 * Square((to - from) / options.kernel_sigma_levels));
    }
    // Much of T lies in the two end levels, whose counts must not leak out of the domain.
    kernel_.col(from) /= kernel_.col(from).sum();
  }
  for (int grey = 0; grey < 256; ++grey) {
    level_of_grey_(grey) = grey * levels() / 256;
  }
}

// g = [1 + sum Ix^2, sum Ix Iy; sum Ix Iy, 1 + sum Iy^2]. A forward difference lies half a pixel
// ahead and an even window half a pixel behind, so the patch is centred.
Measurements AppearanceModel::Measure(const cv::Mat1b& grey, cv::Rect region) const {
  const int side = options_.texture_window_px;
  const cv::Rect padded =
      (region - cv::Point(side / 2, side / 2) + cv::Size(side, side)) & cv::Rect({}, grey.size());
  cv::Mat1f ix;
  cv::Mat1f iy;
  cv::filter2D(grey(padded), ix, CV_32F, cv::Matx12f(-1, 1), {0, 0});
  cv::filter2D(grey(padded), iy, CV_32F, cv::Matx21f(-1, 1), {0, 0});
  const auto patch_sum = [&](const cv::Mat1f& a, const cv::Mat1f& b) {
    cv::Mat1f sum = a.mul(b);
    cv::boxFilter(sum, sum, CV_32F, {side, side}, {-1, -1}, /*normalize=*/false);
    return sum(region - padded.tl());
  };
  const cv::Mat1f xx = patch_sum(ix, ix);
  const cv::Mat1f yy = patch_sum(iy, iy);
  const cv::Mat1f xy = patch_sum(ix, iy);

  cv::Mat1f det_g(region.size());
  for (int row = 0; row < region.height; ++row) {
    for (int col = 0; col < region.width; ++col) {
      // In doubles, because along a straight edge the two terms nearly cancel.
      det_g(row, col) =
          std::max(1.0, (1.0 + xx(row, col)) * (1.0 + yy(row, col)) - Square<double>(xy(row, col)));
    }
  }
  return {.grey = grey(region).clone(), .det_g = det_g};
}

double AppearanceModel::TextureScale(const Measurements& roi) const {
  double largest = 0;
  cv::minMaxLoc(roi.det_g, nullptr, &largest);
  return options_.texture_scale_share * largest;
}

Appearance AppearanceModel::Describe(const Measurements& measured, double texture_scale) const {
  constexpr double kLowestExponent = -20;  // Already level 0, and clear of slow subnormal numbers.
  Appearance appearance;
  cv::LUT(measured.grey, level_of_grey_, appearance.intensity);
  cv::Mat texture = measured.det_g * (-1 / texture_scale);
  cv::max(texture, kLowestExponent, texture);
  cv::exp(texture, texture);
  texture.convertTo(appearance.texture, CV_8U, levels(), -0.5);  // Rounds down.
  cv::min(appearance.texture, levels() - 1, appearance.texture);
  return appearance;
}

LevelTable AppearanceModel::Count(const Appearance& appearance, const cv::Mat1b& mask) const {
  Eigen::ArrayX2i counts = Eigen::ArrayX2i::Zero(levels(), 2);
  const int cols = appearance.intensity.cols;
  for (int row = 0; row < appearance.intensity.rows; ++row) {
    const uchar* intensity = appearance.intensity[row];
    const uchar* texture = appearance.texture[row];
    const uchar* wanted = mask.empty() ? nullptr : mask[row];
    for (int col = 0; col < cols; ++col) {
      if (wanted == nullptr || wanted[col] != 0) {
        ++counts(intensity[col], 0);
        ++counts(texture[col], 1);
      }
    }
  }
  return counts.cast<double>();
}

LevelTable AppearanceModel::Density(const LevelTable& counts) const {
  LevelTable density(levels(), 2);
  for (const int feature : {0, 1}) {
    const Eigen::ArrayXd smoothed = kernel_ * counts.col(feature).matrix();
    // A floor in counts would be higher in a small region, and draw the border line to the margin.
    density.col(feature) = (smoothed / std::max(smoothed.sum(), 1.0)).max(options_.min_share);
    density.col(feature) /= density.col(feature).sum();
  }
  return density;
}

}  // namespace stepbench
