#include "core/image_file.h"

#include <algorithm>
#include <limits>

#include <opencv2/imgcodecs.hpp>

#include "core/error.h"
#include "core/files.h"

namespace stepbench {
namespace {

cv::Mat DecodeFile(const std::filesystem::path& path, int flags) {
  std::string bytes = ReadFile(path);
  const cv::Mat buffer(1, static_cast<int>(bytes.size()), CV_8U, bytes.data());
  cv::Mat image;
  try {
    image = bytes.empty() ? cv::Mat() : cv::imdecode(buffer, flags);
  } catch (const cv::Exception& error) {
    throw InputError("{} cannot be decoded: {}. Save it as PNG or TIFF.", path.string(), error.err);
  }
  if (image.empty()) {
    throw InputError("{} is damaged or is not an image. Save it again as PNG.", path.string());
  }
  return image;
}

cv::Mat1w ValidCounts(cv::Mat counts, const std::filesystem::path& path) {
  if (counts.type() != CV_16UC1) {
    throw InputError(
        "{} is {}, but depth must be one 16-bit channel. Give the sensor's own depth image, not a "
        "picture of it.",
        path.string(), cv::typeToString(counts.type()));
  }
  return counts.setTo(0, counts == std::numeric_limits<std::uint16_t>::max());
}

}  // namespace

cv::Mat ReadImage(const std::filesystem::path& path) {
  return DecodeFile(path, cv::IMREAD_UNCHANGED);
}

cv::Mat3b ReadColourImage(const std::filesystem::path& path) {
  // Calibration and depth refer to the sensor's rows, however the phone was held.
  return DecodeFile(path, cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
}

cv::Mat1w ReadDepthCounts(const std::filesystem::path& path) {
  return ValidCounts(ReadImage(path), path);
}

DepthImage ReadDepthImage(const std::filesystem::path& path, double units_per_m) {
  const cv::Mat image = ReadGreyImage(path, "depth");
  if (image.depth() < CV_32S) {
    return {.counts = ValidCounts(image, path), .counts_per_m = units_per_m};
  }
  constexpr float kBeyondAnyCountM = 1000;
  cv::Mat1f depth_m;
  image.convertTo(depth_m, CV_32F, 1 / units_per_m);
  cv::patchNaNs(depth_m, 0);
  depth_m.setTo(0, (depth_m < 0) | (depth_m > kBeyondAnyCountM));
  return DepthImage::Quantise(depth_m, {});
}

cv::Mat ReadGreyImage(const std::filesystem::path& path, std::string_view meaning) {
  std::vector<cv::Mat> planes;
  cv::split(ReadImage(path), planes);
  const auto is_like_first = [&](const cv::Mat& plane) {  // By bytes, so that NaN equals itself.
    return std::equal(plane.datastart, plane.dataend, planes[0].datastart);
  };
  if (planes.size() >= 3 && !(is_like_first(planes[1]) && is_like_first(planes[2]))) {
    throw InputError(
        "{} is in colour, but {} must be one channel of values, not a picture of them.",
        path.string(), meaning);
  }
  return planes[0];
}

void RequireImageSize(const cv::Mat& image, cv::Size size, const std::filesystem::path& path) {
  if (image.size() != size) {
    throw InputError("{} is {}x{}, but the camera's images are {}x{}. Save it at that size.",
                     path.string(), image.cols, image.rows, size.width, size.height);
  }
}

std::string EncodeImage(const std::string& extension, const cv::Mat& image) {
  std::vector<uchar> bytes;
  cv::imencode(extension, image, bytes, {cv::IMWRITE_JPEG_QUALITY, 88});
  return {bytes.begin(), bytes.end()};
}

void RequireImageFormat(const std::filesystem::path& path) {
  if (!cv::haveImageWriter(path.string())) {
    throw InputError("{} does not name an image format. End it in .png or .jpg.", path.string());
  }
}

void WriteImage(const std::filesystem::path& path, const cv::Mat& image) {
  RequireImageFormat(path);
  WriteFile(path, EncodeImage(path.extension(), image));
}

std::string FrameFileName(int index) { return fmt::format("{:06}.png", index); }

}  // namespace stepbench
