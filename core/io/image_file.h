#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <opencv2/core.hpp>

#include "core/frame.h"

namespace stepbench {

// The image or NumPy array, with the channels and the bit depth that the file has.
[[nodiscard]] cv::Mat ReadImage(const std::filesystem::path& path);

// A picture's metadata may say that it is to be turned or mirrored before it is shown.
enum class Orientation { kAsShown, kAsStored };

[[nodiscard]] cv::Mat3b ReadColourImage(const std::filesystem::path& path,
                                        Orientation orientation = Orientation::kAsShown);

// The orientation of a picture that goes with a depth image. A phone leaves depth as the sensor
// gave it, so a quarter turn that would give the picture another shape is not made.
[[nodiscard]] Orientation OrientationBeside(const std::filesystem::path& picture,
                                            const std::filesystem::path& depth);

// A 16-bit image in which 0 and 65535 are invalid.
[[nodiscard]] cv::Mat1w ReadDepthCounts(const std::filesystem::path& path);

// A 16-bit or floating-point image, with `units_per_m` of its values in a metre. What is not finite
// and positive, or does not fit in 16 bits, becomes invalid. The camera is left for the caller.
[[nodiscard]] DepthImage ReadDepthImage(const std::filesystem::path& path, double units_per_m);

// 255 where something is painted on a transparent sheet. It is empty if nothing is transparent, or
// if the opaque part is a grey mask with a black background of its own.
[[nodiscard]] cv::Mat1b PaintOnSheet(const cv::Mat& image);

// The one channel of an image that may have been saved as grey in three or four. What is
// transparent is 0, and black or coloured paint on a transparent sheet is 255.
[[nodiscard]] cv::Mat ReadGreyImage(const std::filesystem::path& path, std::string_view meaning);

// Refuses the image that was read from `path` unless it has the camera's size.
void RequireImageSize(const cv::Mat& image, cv::Size size, const std::filesystem::path& path);

// The extension, such as ".png", chooses the format.
[[nodiscard]] std::string EncodeImage(const std::string& extension, const cv::Mat& image);
void RequireImageFormat(const std::filesystem::path& path);
void WriteImage(const std::filesystem::path& path, const cv::Mat& image);

// "000012.png"
[[nodiscard]] std::string FrameFileName(int index);

}  // namespace stepbench
