#include "scenes/import/image_material.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"
#include "core/io/image_file.h"

namespace stepbench {

cv::Mat RepeatedToSquare(const cv::Mat& image) {
  const double longer = std::max(image.rows, image.cols);
  return cv::repeat(image, cvRound(longer / image.rows), cvRound(longer / image.cols));
}

float LinearFromSrgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

std::shared_ptr<const Texture> TextureFromImage(const cv::Mat& bgr, double size_m) {
  constexpr int kLargestSidePx = 2048;
  cv::Mat3w rgb;
  if (bgr.depth() == CV_32F) {
    bgr.convertTo(rgb, CV_16U, 65535);
  } else {
    cv::Mat1w curve(1, 256);
    for (int level = 0; level < curve.cols; ++level) {
      curve(level) = cvRound(65535 * LinearFromSrgb(static_cast<float>(level) / 255));
    }
    cv::LUT(bgr, curve, rgb);
  }
  cv::cvtColor(rgb, rgb, cv::COLOR_BGR2RGB);
  cv::resize(rgb, rgb, {std::min(rgb.cols, kLargestSidePx), std::min(rgb.rows, kLargestSidePx)}, 0,
             0, cv::INTER_AREA);
  return std::make_shared<const Texture>(rgb, size_m);
}

Material ImageMaterial(const std::filesystem::path& path, double size_m) {
  static Cache<std::pair<std::filesystem::path, double>, Material> cache(/*capacity=*/64);
  return *cache.Get({path, size_m}, [&] {
    cv::Mat bgr = ReadImage(path);
    if (bgr.depth() == CV_32F) {
      cv::cvtColor(bgr, bgr, bgr.channels() == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_BGRA2BGR);
    } else {
      bgr = ReadColourImage(path, Orientation::kAsStored);
    }
    const auto texture = TextureFromImage(RepeatedToSquare(bgr), size_m);
    return Material{.texture = texture, .colour = texture->mean};
  });
}

}  // namespace stepbench
