#include "detectors/flow_mrf/superpixels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <opencv2/ximgproc/slic.hpp>

namespace stepbench {

Superpixels::Superpixels(const cv::Mat3b& bgr, int seeds, double compactness)
    : side_px_(std::clamp(cvRound(std::sqrt(1.0 * bgr.total() / seeds)), 1,
                          std::min(bgr.rows, bgr.cols))) {
  constexpr int kIterations = 4;  // Most of SLIC's movement is over by then.
  const auto slic = cv::ximgproc::createSuperpixelSLIC(bgr, cv::ximgproc::SLIC, side_px_,
                                                       static_cast<float>(compactness));
  slic->iterate(kIterations);
  slic->enforceLabelConnectivity();
  slic->getLabels(labels_);
  count_ = 1 + *std::max_element(labels_.begin(), labels_.end());
}

std::vector<Superpixels::Border> Superpixels::Borders() const {
  // Each one has few neighbours, so a short list is quicker to search than a map.
  std::vector<std::vector<std::pair<int, float>>> neighbours(count_);
  const auto add_pixel = [&](int lower, int higher) {
    auto& list = neighbours[lower];
    auto found = std::ranges::find(list, higher, &std::pair<int, float>::first);
    if (found == list.end()) {
      found = list.emplace(found, higher, 0.0F);
    }
    found->second += 1.0F / side_px_;
  };
  for (const cv::Point step : {cv::Point(1, 0), cv::Point(0, 1)}) {
    for (int row = step.y; row < labels_.rows; ++row) {
      for (int col = step.x; col < labels_.cols; ++col) {
        const int a = labels_(row, col);
        if (const int b = labels_(row - step.y, col - step.x); a != b) {
          add_pixel(std::min(a, b), std::max(a, b));
        }
      }
    }
  }
  std::vector<Border> borders;
  for (int a = 0; a < count_; ++a) {
    std::ranges::sort(neighbours[a]);
    for (const auto& [b, length] : neighbours[a]) {
      borders.push_back({a, b, length});
    }
  }
  return borders;
}

std::vector<float> Superpixels::Means(const cv::Mat1f& values, const cv::Mat1b& known,
                                      float fallback) const {
  std::vector<float> means(count_);
  std::vector<int> counts(count_);
  for (int row = 0; row < labels_.rows; ++row) {
    for (int col = 0; col < labels_.cols; ++col) {
      if (known(row, col) != 0) {
        means[labels_(row, col)] += values(row, col);
        ++counts[labels_(row, col)];
      }
    }
  }
  for (int i = 0; i < count_; ++i) {
    means[i] = counts[i] > 0 ? means[i] / counts[i] : fallback;
  }
  return means;
}

cv::Mat1b Superpixels::Paint(const std::vector<uchar>& values) const {
  cv::Mat1b image(labels_.size());
  std::transform(labels_[0], labels_[0] + labels_.total(), image[0],
                 [&](int i) { return values[i]; });
  return image;
}

}  // namespace stepbench
