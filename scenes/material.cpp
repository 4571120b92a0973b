#include "scenes/material.h"

namespace stepbench {

Texture::Texture(cv::Mat3w linear_rgb, double side_m) : rgb(std::move(linear_rgb)), size_m(side_m) {
  const cv::Scalar average = cv::mean(rgb) / 65535;
  mean = Eigen::Array3d(average[0], average[1], average[2]).cast<float>().max(1e-4F);
}

}  // namespace stepbench
