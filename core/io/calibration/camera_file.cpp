#include "core/io/calibration/camera_file.h"

#include <cmath>

#include "core/error.h"
#include "core/io/calibration/calibration_keys.h"
#include "core/io/table_file.h"
#include "core/os/files.h"

namespace stepbench {

Intrinsics ReadCameraFile(const std::filesystem::path& path, bool rectified) {
  return CameraOfEntries(ReadCalibrationEntries(path), rectified, path.string());
}

Intrinsics ParseCamera(const std::string& file_or_numbers, bool rectified) {
  const TableRow row{SplitFields(file_or_numbers), "--camera"};
  if (std::filesystem::exists(file_or_numbers) || !ParseNumber(file_or_numbers.substr(0, 1))) {
    return ReadCameraFile(file_or_numbers, rectified);
  }
  if (row.fields.size() != 4) {
    throw InputError("--camera is {}, but must be a file or fx,fy,cx,cy.", file_or_numbers);
  }
  const CalibrationEntry entry{
      .name = "intrinsics",
      .numbers = {row.Number(0), row.Number(1), row.Number(2), row.Number(3)}};
  return CameraOfEntries({entry}, rectified, "--camera");
}

Intrinsics FitToImage(Intrinsics camera, cv::Size image, const std::string& source) {
  if (camera.Size().empty()) {
    // With no size to go by, a principal point far off centre is the sign of another resolution.
    if (std::abs(camera.cx_px / image.width - 0.5) > 0.2 ||
        std::abs(camera.cy_px / image.height - 0.5) > 0.2) {
      throw InputError(
          "{} puts the principal point at ({}, {}), far from the middle of a {}x{} image. Scale "
          "the calibration to that image, or give a file with image_width and image_height.",
          source, camera.cx_px, camera.cy_px, image.width, image.height);
    }
    camera.width_px = image.width;
    camera.height_px = image.height;
  }
  if (image.width != image.height && camera.Size() == cv::Size(image.height, image.width)) {
    throw InputError(
        "{} is for {}x{} images, but these are {}x{}: another shape, as if turned. Pictures and "
        "videos are turned as their metadata says, so give a calibration of the upright view.",
        source, camera.width_px, camera.height_px, image.width, image.height);
  }
  if (std::abs(camera.Size().aspectRatio() / image.aspectRatio() - 1) > 0.005) {
    throw InputError(
        "{} is for {}x{} images, which is another shape than {}x{}. Use a calibration made at that "
        "resolution.",
        source, camera.width_px, camera.height_px, image.width, image.height);
  }
  return camera.Resized(image);
}

void WriteCameraFile(const std::filesystem::path& path, const Intrinsics& camera) {
  const auto matrix = [](std::string_view name, std::size_t rows, const std::vector<double>& data) {
    return fmt::format("{}:\n  rows: {}\n  cols: {}\n  data: [{}]\n", name, rows,
                       data.size() / rows, fmt::join(data, ", "));
  };
  const auto& [width, height, fx, fy, cx, cy, distortion, fisheye] = camera;
  const std::span<const double> terms = camera.Coefficients();
  WriteFile(path, fmt::format("image_width: {}\nimage_height: {}\ncamera_name: stepbench\n", width,
                              height) +
                      matrix("camera_matrix", 3, {fx, 0, cx, 0, fy, cy, 0, 0, 1}) +
                      fmt::format("distortion_model: {}\n", camera.Lens().ros_name) +
                      matrix("distortion_coefficients", 1, {terms.begin(), terms.end()}) +
                      matrix("rectification_matrix", 3, {1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                      matrix("projection_matrix", 3, {fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0}));
}

}  // namespace stepbench
