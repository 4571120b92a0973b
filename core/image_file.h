#pragma once

#include <filesystem>
#include <string>

#include <opencv2/core.hpp>

#include "core/frame.h"

namespace stepbench {

// The image with the channels and the bit depth that the file has.
[[nodiscard]] cv::Mat ReadImage(const std::filesystem::path& path);

[[nodiscard]] cv::Mat3b ReadColourImage(const std::filesystem::path& path);

// A 16-bit image in which 0 and 65535 are invalid.
[[nodiscard]] cv::Mat1w ReadDepthCounts(const std::filesystem::path& path);

// Refuses the image that was read from `path` unless it has the camera's size.
void RequireImageSize(const cv::Mat& image, cv::Size size, const std::filesystem::path& path);

// The extension, such as ".png", chooses the format.
[[nodiscard]] std::string EncodeImage(const std::string& extension, const cv::Mat& image);
void RequireImageFormat(const std::filesystem::path& path);
void WriteImage(const std::filesystem::path& path, const cv::Mat& image);

// "000012.png"
[[nodiscard]] std::string FrameFileName(int index);

}  // namespace stepbench
