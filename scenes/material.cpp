#include "scenes/material.h"

namespace stepbench {

Texture::Texture(cv::Mat3w linear_rgb, double side_m) : rgb(std::move(linear_rgb)), size_m(side_m) {
  cv::Scalar average;
  cv::Scalar spread;
  cv::meanStdDev(rgb, average, spread);
  mean = (Eigen::Array3d(average[0], average[1], average[2]) / 65535).cast<float>().max(1e-4F);
  deviation = static_cast<float>(spread[1] / 65535 / mean[1]);
}

}  // namespace stepbench
