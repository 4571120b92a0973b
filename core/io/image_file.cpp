#include "core/io/image_file.h"

#include <algorithm>
#include <limits>

#include <opencv2/imgcodecs.hpp>

#include "core/error.h"
#include "core/io/npy_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

cv::Mat DecodeFile(const std::filesystem::path& path, int flags) {
  std::string bytes = ReadFile(path);
  if (IsNpy(bytes)) {
    if (flags != cv::IMREAD_UNCHANGED) {
      throw InputError("{} is an array, but colour must be a picture. Save it as PNG.",
                       path.string());
    }
    return DecodeNpy(bytes, path.string());
  }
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

// Half of the strongest alpha parts paint from sheet. It is empty if nothing is transparent.
cv::Mat1b OpaquePixels(const cv::Mat& image) {
  if (image.channels() != 4) {
    return {};
  }
  cv::Mat alpha;
  cv::extractChannel(image, alpha, 3);
  const cv::Mat1b opaque = alpha > cv::norm(alpha, cv::NORM_INF) / 2;
  return cv::countNonZero(~opaque) > 0 ? opaque : cv::Mat1b();
}

bool IsGrey(const std::vector<cv::Mat>& planes) {
  const auto is_like_first = [&](const cv::Mat& plane) {  // By bytes, so that NaN equals itself.
    return std::equal(plane.datastart, plane.dataend, planes[0].datastart);
  };
  return planes.size() < 3 || (is_like_first(planes[1]) && is_like_first(planes[2]));
}

// The channels, with 0 wherever the image is transparent.
std::vector<cv::Mat> VisiblePlanes(const cv::Mat& image) {
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  if (const cv::Mat1b opaque = OpaquePixels(image); !opaque.empty()) {
    for (cv::Mat& plane : planes) {
      plane.setTo(0, ~opaque);
    }
  }
  return planes;
}

}  // namespace

cv::Mat ReadImage(const std::filesystem::path& path) {
  return DecodeFile(path, cv::IMREAD_UNCHANGED);
}

cv::Mat3b ReadColourImage(const std::filesystem::path& path, Orientation orientation) {
  const int turning = orientation == Orientation::kAsStored ? cv::IMREAD_IGNORE_ORIENTATION : 0;
  return DecodeFile(path, cv::IMREAD_COLOR | turning);
}

Orientation OrientationBeside(const std::filesystem::path& picture,
                              const std::filesystem::path& depth) {
  const cv::Size shown = ReadColourImage(picture).size();
  const bool turned = shown != ReadColourImage(picture, Orientation::kAsStored).size();
  return turned && (shown.aspectRatio() > 1) != (ReadImage(depth).size().aspectRatio() > 1)
             ? Orientation::kAsStored
             : Orientation::kAsShown;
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

cv::Mat1b PaintOnSheet(const cv::Mat& image) {
  cv::Mat1b opaque = OpaquePixels(image);
  if (opaque.empty()) {
    return {};
  }
  const std::vector<cv::Mat> planes = VisiblePlanes(image);
  const int bright = cv::countNonZero(planes[0]);
  const bool has_own_background = IsGrey(planes) && bright > 0 && bright < cv::countNonZero(opaque);
  return has_own_background ? cv::Mat1b() : opaque;
}

cv::Mat ReadGreyImage(const std::filesystem::path& path, std::string_view meaning) {
  const cv::Mat image = ReadImage(path);
  const std::vector<cv::Mat> planes = VisiblePlanes(image);
  const bool grey = IsGrey(planes);
  if (cv::Mat1b paint = PaintOnSheet(image);
      !paint.empty() && (!grey || cv::countNonZero(planes[0]) == 0)) {
    return paint;
  }
  if (!grey) {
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
