#include "detectors/ipm_mrf/segmentation.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "detectors/common/graph_cut.h"

namespace stepbench {

cv::Mat1f UnaryPreference(const Appearance& roi, const LevelTable& floor_density,
                          const LevelTable& obstacle_density) {
  const Eigen::ArrayX2f log_ratio = (obstacle_density / floor_density).log().cast<float>();
  cv::Mat1f preference(roi.intensity.size());
  for (int row = 0; row < preference.rows; ++row) {
    for (int col = 0; col < preference.cols; ++col) {
      preference(row, col) =
          log_ratio(roi.intensity(row, col), 0) + log_ratio(roi.texture(row, col), 1);
    }
  }
  return preference;
}

std::array<cv::Mat1f, 4> SmoothnessLinks(const cv::Mat1b& grey,
                                         const SegmentationOptions& options) {
  std::array<cv::Mat1b, 4> differences;
  double sum_of_squares = 0;
  int pairs = 0;
  for (std::size_t i = 0; i < kGridSteps.size(); ++i) {
    differences[i] = cv::Mat1b::zeros(grey.size());
    if (const cv::Rect pixels = PixelsWithNeighbour(grey.size(), kGridSteps[i]); !pixels.empty()) {
      cv::absdiff(grey(pixels), grey(pixels + kGridSteps[i]), differences[i](pixels));
      sum_of_squares += cv::norm(differences[i], cv::NORM_L2SQR);
      pairs += pixels.area();
    }
  }
  const double sigma_squared =
      Square(options.sigma_scale) * std::max(1.0, sum_of_squares / std::max(pairs, 1));

  cv::Mat1f cost(1, 256);
  for (int difference = 0; difference < cost.cols; ++difference) {
    cost(difference) = options.lambda * std::exp(-Square(difference) / (2 * sigma_squared));
  }
  std::array<cv::Mat1f, 4> links;
  for (std::size_t i = 0; i < kGridSteps.size(); ++i) {
    cv::LUT(differences[i], cost / cv::norm(kGridSteps[i]), links[i]);
  }
  return links;
}

cv::Mat1b RemoveFalsePositives(const cv::Mat1b& obstacle, const cv::Mat1b& flagged,
                               const SegmentationOptions& options) {
  cv::Mat1b kept;
  cv::morphologyEx(obstacle, kept, cv::MORPH_OPEN,
                   cv::Mat1b::ones(options.opening_px, options.opening_px));
  cv::Mat1i groups;
  std::vector<uchar> label_of_group(cv::connectedComponents(kept, groups, /*connectivity=*/8));
  for (int row = 0; row < kept.rows; ++row) {
    for (int col = 0; col < kept.cols; ++col) {
      if ((kept(row, col) & flagged(row, col)) != 0) {
        label_of_group[groups(row, col)] = 255;
      }
    }
  }
  std::transform(groups[0], groups[0] + groups.total(), kept[0],
                 [&](int group) { return label_of_group[group]; });
  return kept;
}

}  // namespace stepbench
