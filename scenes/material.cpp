#include "scenes/material.h"

#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {

Texture::Texture(cv::Mat3w linear_rgb, double side_m) : rgb(std::move(linear_rgb)), size_m(side_m) {
  cv::Scalar average;
  cv::Scalar spread;
  cv::meanStdDev(rgb, average, spread);
  mean = (Eigen::Array3d(average[0], average[1], average[2]) / 65535).cast<float>().max(1e-4F);
  const int blocks = std::clamp(cvRound(side_m / 0.06), 1, std::min(rgb.rows, rgb.cols));
  cv::Mat coarse;
  cv::resize(rgb, coarse, {blocks, blocks}, 0, 0, cv::INTER_AREA);
  cv::Scalar between_blocks;
  cv::meanStdDev(coarse, cv::noArray(), between_blocks);
  const double within_blocks =
      std::sqrt(std::max(1.0, Square(spread[1]) - Square(between_blocks[1])));
  deviation = static_cast<float>(within_blocks / 65535 / mean[1]);
}

}  // namespace stepbench
