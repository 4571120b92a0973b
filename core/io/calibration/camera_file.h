#pragma once

#include <filesystem>
#include <string>

#include "core/camera.h"

namespace stepbench {

// Reads a calibration of ROS, OpenCV, Kalibr or Open3D, or a bare 3x3 matrix as text. The width and
// height are 0 if the file does not give them. `rectified` images are described by the projection
// matrix P, and have no distortion.
[[nodiscard]] Intrinsics ReadCameraFile(const std::filesystem::path& path, bool rectified = false);

// From a file, or from "fx,fy,cx,cy".
[[nodiscard]] Intrinsics ParseCamera(const std::string& file_or_numbers, bool rectified = false);

// The camera for an image of this size. A calibration made at another size is scaled if it has the
// same shape, and refused if not. `source` names it in the message.
[[nodiscard]] Intrinsics FitToImage(Intrinsics camera, cv::Size image, const std::string& source);

// As ROS camera_info.
void WriteCameraFile(const std::filesystem::path& path, const Intrinsics& camera);

}  // namespace stepbench
