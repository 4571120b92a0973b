#include "core/image_file.h"

#include <limits>

#include <opencv2/imgcodecs.hpp>

#include "core/error.h"
#include "core/files.h"

namespace stepbench {
namespace {

cv::Mat DecodeFile(const std::filesystem::path& path, int flags) {
  std::string bytes = ReadFile(path);
  const cv::Mat buffer(1, static_cast<int>(bytes.size()), CV_8U, bytes.data());
  cv::Mat image = bytes.empty() ? cv::Mat() : cv::imdecode(buffer, flags);
  if (image.empty()) {
    throw InputError("{} is damaged or is not an image. Save it again as PNG.", path.string());
  }
  return image;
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
  cv::Mat counts = ReadImage(path);
  if (counts.type() != CV_16UC1) {
    throw InputError(
        "{} is {}, but depth must be one 16-bit channel. Give the sensor's own depth image, not a "
        "picture of it.",
        path.string(), cv::typeToString(counts.type()));
  }
  counts.setTo(0, counts == std::numeric_limits<std::uint16_t>::max());
  return counts;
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
