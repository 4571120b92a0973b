#include "core/io/recording/label_image.h"

#include <algorithm>
#include <memory>

#include <png.h>

#include "core/io/image_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

struct PalettedImage {
  cv::Mat1b indices;
  std::vector<cv::Vec4b> rgba;
};

// OpenCV gives only the colours. This is empty for any other kind of file.
PalettedImage ReadPalettedPng(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path);
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> closer(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0 ||
      (png.format & PNG_FORMAT_FLAG_COLORMAP) == 0) {
    return {};
  }
  png.format = PNG_FORMAT_RGBA_COLORMAP;
  PalettedImage image{cv::Mat1b(png.height, png.width), std::vector<cv::Vec4b>(256)};
  if (png_image_finish_read(&png, nullptr, image.indices.data, 0, image.rgba.data()) == 0) {
    return {};
  }
  return image;
}

bool IsColoured(const cv::Vec4b& rgba) { return rgba[0] != rgba[1] || rgba[0] != rgba[2]; }

// A program that shrinks files puts the palette in any order, so the background need not be first.
cv::Mat1b WithBackgroundAtZero(const PalettedImage& image) {
  const bool has_sheet =
      std::ranges::any_of(image.indices, [&](uchar i) { return image.rgba[i][3] == 0; });
  const auto is_background = [&](uchar i) {
    return has_sheet ? image.rgba[i][3] == 0 : image.rgba[i] == cv::Vec4b(0, 0, 0, 255);
  };
  const auto background = std::ranges::find_if(image.indices, is_background);
  cv::Mat1b values = image.indices.clone();
  if (background != image.indices.end() && !is_background(0)) {
    values.setTo(*background, image.indices == 0).setTo(0, image.indices == *background);
  }
  return values;
}

}  // namespace

cv::Mat1i ReadLabelImage(const std::filesystem::path& path, bool binary) {
  const cv::Mat image = ReadImage(path);
  if (const PalettedImage png = ReadPalettedPng(path); std::ranges::any_of(png.rgba, IsColoured)) {
    return cv::Mat(binary ? WithBackgroundAtZero(png) : png.indices);
  }
  const cv::Mat1b paint = PaintOnSheet(image);
  return binary && !paint.empty() ? cv::Mat(paint) : ReadGreyImage(path, "labels");
}

}  // namespace stepbench
