#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace stepbench {

// SLIC superpixels, and which of them touch.
class Superpixels {
 public:
  struct Border {
    int a = 0;
    int b = 0;
    float length = 0;  // In sides of a superpixel.
  };

  Superpixels(const cv::Mat3b& bgr, int seeds, double compactness);

  [[nodiscard]] int count() const { return count_; }

  // One for each pair that touches.
  [[nodiscard]] std::vector<Border> Borders() const;

  // The mean of each one's `known` pixels, or `fallback` if it has none.
  [[nodiscard]] std::vector<float> Means(const cv::Mat1f& values, const cv::Mat1b& known,
                                         float fallback) const;

  // Gives every pixel the value of its superpixel.
  [[nodiscard]] cv::Mat1b Paint(const std::vector<uchar>& values) const;

 private:
  cv::Mat1i labels_;
  int side_px_;
  int count_;
};

}  // namespace stepbench
