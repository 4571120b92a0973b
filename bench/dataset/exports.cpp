#include "bench/dataset/exports.h"

#include <bit>

#include <opencv2/imgproc.hpp>

#include "core/io/image_file.h"
#include "core/os/files.h"
#include "sim/geometry_truth.h"

namespace stepbench {
namespace {

static_assert(std::endian::native == std::endian::little, "As .flo and these PLY files are.");

template <typename T>
void AppendBytes(std::string& bytes, const T* values, std::size_t count) {
  bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
}

// Red, green and blue hold x, y and z, from 0 for -1 to 65535 for 1.
cv::Mat NormalsImage(const cv::Mat3f& normals) {
  cv::Mat image;
  normals.convertTo(image, CV_16U, 32767.5, 32767.5);
  cv::cvtColor(image, image, cv::COLOR_RGB2BGR);
  return image;
}

std::string MiddleburyFlow(const cv::Mat2f& flow) {
  std::string bytes = "PIEH";
  AppendBytes(bytes, std::array{flow.cols, flow.rows}.data(), 2);
  AppendBytes(bytes, flow[0], flow.total());
  return bytes;
}

std::string PlyCloud(const Capture& capture, const View& view) {
  const cv::Mat1f depth_m = capture.frame.depth->Metres();
  const auto rays = RaysOf(view.camera);
  const Eigen::Isometry3f world_from_camera = view.world_from_camera.cast<float>();
  std::vector<cv::Point> pixels;
  cv::findNonZero(depth_m, pixels);
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar label\n"
      "end_header\n",
      pixels.size());
  for (const cv::Point pixel : pixels) {
    const Eigen::Vector3f p = world_from_camera * (depth_m(pixel) * (*rays)(pixel.y, pixel.x));
    const cv::Vec3b bgr = capture.frame.colour->bgr(pixel);
    AppendBytes(bytes, p.data(), 3);
    AppendBytes(bytes, std::array{bgr[2], bgr[1], bgr[0], capture.truth->labels(pixel)}.data(), 4);
  }
  return bytes;
}

}  // namespace

void WriteExports(StagedTrial& trial, const Exports& exports,
                  const std::filesystem::path& sequence) {
  const std::filesystem::path folder = sequence / "truth";
  for (int index = 0; index < trial.FrameCount() && (exports.normals || exports.flow); ++index) {
    const View view = trial.ViewpointOf(index).view;
    const Rendering rendering = trial.Render(index, /*with_colour=*/false);
    std::filesystem::path name = FrameFileName(index);
    if (exports.normals) {
      WriteImage(folder / "normals" / name, NormalsImage(TrueNormals(rendering, view.camera)));
    }
    if (exports.flow && index + 1 < trial.FrameCount()) {
      const View next = trial.ViewpointOf(index + 1).view;
      WriteFile(folder / "flow" / name.replace_extension(".flo"),
                MiddleburyFlow(TrueFlow(rendering.depth_m, view, next)));
    }
  }
  if (exports.cloud) {
    const int index = trial.Truth().ExampleFrame();
    WriteFile(folder / "cloud.ply",
              PlyCloud(trial.Read(index, {.colour = true, .depth = true}, true),
                       trial.ViewpointOf(index).view));
  }
}

}  // namespace stepbench
