#include "core/camera_file.h"

#include <cmath>

#include <yaml-cpp/yaml.h>

#include "core/error.h"
#include "core/files.h"
#include "core/table_file.h"

namespace stepbench {
namespace {

struct CameraFields {
  int width = 0;
  int height = 0;
  std::vector<double> matrix;  // By rows.
  std::vector<double> distortion;
  std::string model = "plumb_bob";
};

// JSON is YAML too, and so, to this parser, is what OpenCV calls YAML.
CameraFields YamlFields(const YAML::Node& file) {
  using Numbers = std::vector<double>;
  const auto pixels = [](const YAML::Node& node) { return node ? cvRound(node.as<double>()) : 0; };
  if (const YAML::Node by_columns = file["intrinsic_matrix"]; by_columns && file["width"]) {
    CameraFields fields{pixels(file["width"]), pixels(file["height"]), by_columns.as<Numbers>()};
    if (fields.matrix.size() == 9) {
      Eigen::Matrix3d::Map(fields.matrix.data()).transposeInPlace();
    }
    return fields;
  }
  const auto numbers = [](const YAML::Node& node) {
    return !node ? Numbers() : (node.IsMap() ? node["data"] : node).as<Numbers>();
  };
  return {pixels(file["image_width"]), pixels(file["image_height"]), numbers(file["camera_matrix"]),
          numbers(file["distortion_coefficients"]),
          file["distortion_model"].as<std::string>("plumb_bob")};
}

CameraFields XmlFields(const std::string& text) {
  // OpenCV crashes if the text ends inside a tag, so it is given a last line that is whole.
  const std::string closing = "</opencv_storage>";
  const std::size_t end = text.find(closing);
  if (end == std::string::npos || text.find('\0') < end) {
    CV_Error(cv::Error::StsParseError, "it is cut short");
  }
  const cv::FileStorage file(text.substr(0, end) + "\n" + closing + "\n",
                             cv::FileStorage::READ | cv::FileStorage::MEMORY);
  CameraFields fields{file["image_width"], file["image_height"]};
  file["camera_matrix"]["data"] >> fields.matrix;
  file["distortion_coefficients"]["data"] >> fields.distortion;
  return fields;
}

CameraFields ReadFields(const std::filesystem::path& path) {
  const std::string text = ReadText(path);
  if (text.find("<opencv_storage>") != std::string::npos) {
    return XmlFields(text);
  }
  if (text.find(':') != std::string::npos) {
    return YamlFields(YAML::Load(text));
  }
  CameraFields fields;
  for (const TableRow& row : ReadTable(path)) {
    for (std::size_t i = 0; i < row.fields.size(); ++i) {
      fields.matrix.push_back(row.Number(i));
    }
  }
  return fields;
}

Intrinsics Checked(const CameraFields& fields, const std::string& source) {
  const std::vector<double>& k = fields.matrix;
  const auto finite = [](double x) { return std::isfinite(x); };
  if (k.size() != 9 || !std::ranges::all_of(k, finite) || k[0] <= 0 || k[4] <= 0 || k[6] != 0 ||
      k[7] != 0 || fields.width < 0 || fields.height < 0) {
    throw InputError(
        "{} holds no usable camera_matrix. It must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], with "
        "positive focal lengths.",
        source);
  }
  Intrinsics camera{fields.width, fields.height, k[0], k[4], k[2], k[5]};
  const std::size_t brown = std::min(fields.distortion.size(), camera.distortion.size());
  std::copy_n(fields.distortion.begin(), brown, camera.distortion.begin());
  if ((fields.model != "plumb_bob" && fields.model != "rational_polynomial") ||
      !std::ranges::all_of(fields.distortion, finite) ||
      std::any_of(fields.distortion.begin() + brown, fields.distortion.end(), std::identity())) {
    throw InputError(
        "{} has distortion ({}, {} terms) that is not Brown's five-term model. Calibrate with "
        "plumb_bob, or rectify the images first.",
        source, fields.model, fields.distortion.size());
  }
  return camera;
}

}  // namespace

Intrinsics ReadCameraFile(const std::filesystem::path& path) {
  const auto damaged = [&](std::string_view why) {
    return InputError(
        "{} is not a calibration that can be read: {}. Give ROS or OpenCV YAML, OpenCV XML or "
        "Open3D JSON.",
        path.string(), why);
  };
  try {
    return Checked(ReadFields(path), path.string());
  } catch (const YAML::Exception& error) {
    throw damaged(error.what());
  } catch (const cv::Exception& error) {
    throw damaged(error.err);
  }
}

Intrinsics ParseCamera(const std::string& file_or_numbers) {
  const TableRow row{SplitFields(file_or_numbers), "--camera"};
  if (std::filesystem::exists(file_or_numbers) || !ParseNumber(file_or_numbers.substr(0, 1))) {
    return ReadCameraFile(file_or_numbers);
  }
  if (row.fields.size() != 4) {
    throw InputError("--camera is {}, but must be a file or fx,fy,cx,cy.", file_or_numbers);
  }
  return Checked(
      {.matrix = {row.Number(0), 0, row.Number(2), 0, row.Number(1), row.Number(3), 0, 0, 1}},
      "--camera");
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
  const auto& [width, height, fx, fy, cx, cy, distortion] = camera;
  WriteFile(path, fmt::format("image_width: {}\nimage_height: {}\ncamera_name: stepbench\n", width,
                              height) +
                      matrix("camera_matrix", 3, {fx, 0, cx, 0, fy, cy, 0, 0, 1}) +
                      "distortion_model: plumb_bob\n" +
                      matrix("distortion_coefficients", 1, {distortion.begin(), distortion.end()}) +
                      matrix("rectification_matrix", 3, {1, 0, 0, 0, 1, 0, 0, 0, 1}) +
                      matrix("projection_matrix", 3, {fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0}));
}

}  // namespace stepbench
