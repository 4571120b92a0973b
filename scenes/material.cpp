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

std::shared_ptr<const Texture> Finish::Of(const cv::Mat1f& fall_u, const cv::Mat1f& fall_v,
                                          const cv::Mat1f& matt) {
  std::array<cv::Mat, 3> channels;
  fall_u.convertTo(channels[0], CV_16U, 32767.5 / kSteepest, 32767.5);
  fall_v.convertTo(channels[1], CV_16U, 32767.5 / kSteepest, 32767.5);
  matt.convertTo(channels[2], CV_16U, 65535);
  cv::Mat3w merged;
  cv::merge(channels, merged);
  return std::make_shared<const Texture>(merged, 1);
}

std::array<cv::Mat1f, 2> Finish::Falls(const cv::Mat1f& heights_m, double side_m) {
  cv::Mat1f wrapped;
  cv::copyMakeBorder(heights_m, wrapped, 1, 1, 1, 1, cv::BORDER_WRAP);
  const auto at = [&](int col, int row) { return wrapped({{col, row}, heights_m.size()}); };
  return {cv::Mat1f((at(0, 1) - at(2, 1)) * (heights_m.cols / side_m / 2)),
          cv::Mat1f((at(1, 0) - at(1, 2)) * (heights_m.rows / side_m / 2))};
}

}  // namespace stepbench
