#pragma once

#include <filesystem>
#include <memory>

#include "scenes/material.h"

namespace stepbench {

// Undoes the sRGB curve, on a value from 0 to 1.
[[nodiscard]] float LinearFromSrgb(float value);

// A texture repeats in squares, so an oblong picture is laid side by side until it nearly is one.
[[nodiscard]] cv::Mat RepeatedToSquare(const cv::Mat& image);

// From 8-bit sRGB or linear floats, in OpenCV's channel order.
[[nodiscard]] std::shared_ptr<const Texture> TextureFromImage(const cv::Mat& bgr, double size_m);

// A user's picture in its own colours, repeating every `size_m` along its longer side. Each is read
// once. Throws InputError if the file is not an image.
[[nodiscard]] Material ImageMaterial(const std::filesystem::path& path, double size_m);

}  // namespace stepbench
