#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "detectors/ipm_mrf/ipm_options.h"

namespace stepbench {

// What is measured at each pixel of a region. Unlike T, it can be compared between frames.
struct Measurements {
  cv::Mat1b grey;
  cv::Mat1f det_g;
};

// The features I and T of each pixel, as levels.
struct Appearance {
  cv::Mat1b intensity;
  cv::Mat1b texture;
};

// A number for each level of I (first column) and of T (second column): counts, or densities.
// The paper takes I and T as independent (Eqs. 5 and 9), so two columns stand for the joint table.
using LevelTable = Eigen::ArrayX2d;

class AppearanceModel {
 public:
  explicit AppearanceModel(const AppearanceOptions& options);

  // The determinant of the metric tensor g of the patch around each pixel of `region`.
  [[nodiscard]] Measurements Measure(const cv::Mat1b& grey, cv::Rect region) const;

  // Sigma squared of Eq. 4.
  [[nodiscard]] double TextureScale(const Measurements& roi) const;

  // Eq. 4, T = exp(-det g / sigma^2), and the quantisation of section 4.2.
  [[nodiscard]] Appearance Describe(const Measurements& measured, double texture_scale) const;

  // Histograms of the pixels under `mask`, or of all of them.
  [[nodiscard]] LevelTable Count(const Appearance& appearance, const cv::Mat1b& mask = {}) const;

  // Eqs. 6 and 10: Gaussian kernel densities from histograms.
  [[nodiscard]] LevelTable Density(const LevelTable& counts) const;

  [[nodiscard]] int levels() const { return options_.levels; }

 private:
  AppearanceOptions options_;
  Eigen::MatrixXd kernel_;  // Column j spreads one count of level j.
  cv::Mat1b level_of_grey_;
};

}  // namespace stepbench
