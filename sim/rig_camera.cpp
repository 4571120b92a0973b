#include "sim/rig_camera.h"

#include "core/io/calibration/camera_file.h"

namespace stepbench {
namespace {

// Whether every pixel has a ray. Beyond the radius that it was fitted to, a polynomial may fold.
bool SeesWholeImage(const Intrinsics& camera) {
  for (const double x : {0, camera.width_px - 1}) {
    for (const double y : {0, camera.height_px - 1}) {
      const Eigen::Vector3d ray = camera.Ray({x, y});
      if (!((camera.Project(ray) - Eigen::Vector2d(x, y)).norm() < 0.01 &&
            ray.x() * (x - camera.cx_px) > 0)) {
        return false;
      }
    }
  }
  return true;
}

void ConfigureLens(Options options, Intrinsics& camera) {
  static constexpr std::array kLenses = {kBrownLens, kRationalLens, kFisheyeLens};
  const LensModel lens = options.Entry("lens", camera.Lens().name, kLenses, "OpenCV's lens model");
  if (lens != camera.Lens() && camera.Distorted() && !options.Given("distortion")) {
    options.Refuse("lens",
                   fmt::format("the calibration is of the {} model. Remove rig.lens, or set "
                               "rig.distortion too.",
                               camera.Lens().name));
  }
  camera.fisheye = lens == kFisheyeLens;
  std::fill(camera.distortion.begin() + lens.terms, camera.distortion.end(), 0);
  options.Numbers("distortion", std::span(camera.distortion).first(lens.terms), {-10000, 10000},
                  "k1, k2, p1, p2 and k3; then k4 to k6 if rational; k1 to k4 alone if fisheye");
}

}  // namespace

void LensErrors::Declare(Options options) {
  options.Number("focal_error", focal, {0, 0.1},
                 "Deviation of the true focal length from the believed one, as a share");
  options.Number("centre_error", centre, {0, 0.1},
                 "The same for the principal point, as a share of the width");
  options.Number("distortion_error", distortion, {0, 0.03},
                 "The same for distortion, as a share of the radius in the corners");
}

Intrinsics LensErrors::TrueCamera(Intrinsics believed, Random random) const {
  const double corner =
      std::hypot(believed.width_px / believed.fx_px, believed.height_px / believed.fy_px) / 2;
  const double scale = 1 + focal * random.Normal();
  believed.fx_px *= scale;
  believed.fy_px *= scale;
  believed.cx_px += centre * believed.width_px * random.Normal();
  believed.cy_px += centre * believed.width_px * random.Normal();
  believed.distortion[0] += distortion * random.Normal() / (corner * corner);
  return believed;
}

Intrinsics ConfigureCamera(Options options, Intrinsics camera) {
  std::filesystem::path file;
  options.Path("camera", file,
               "A ROS, OpenCV or Kalibr calibration file, in place of the preset's camera");
  if (!file.empty()) {
    camera = ReadCameraFile(file);
  }
  if (camera.Size().empty() && !options.Given("resolution_px")) {
    options.Refuse("camera", "that file gives no image size. Set rig.resolution_px too.");
  }
  std::array size = {camera.width_px, camera.height_px};
  options.Integers("resolution_px", size, {64, 4096}, "Width and height of the images");
  const cv::Size image(size[0], size[1]);
  camera = file.empty() ? Intrinsics::Centred(image, camera.fx_px * image.width / camera.width_px)
                        : FitToImage(camera, image, file);

  double aspect = camera.fy_px / camera.fx_px;
  options.Number("focal_px", camera.fx_px, {20, 20000},
                 "Focal length; by default it keeps the field of view");
  options.Number("pixel_aspect", aspect, {0.25, 4}, "The focal length down over that across");
  if (options.Given("focal_px") || options.Given("pixel_aspect")) {
    camera.fy_px = aspect * camera.fx_px;
  }
  std::array centre = {camera.cx_px, camera.cy_px};
  options.Numbers("centre_px", centre, {0, 4096}, "The principal point");
  std::tie(camera.cx_px, camera.cy_px) = std::tuple_cat(centre);
  ConfigureLens(options, camera);
  if (!SeesWholeImage(camera)) {
    options.Refuse(
        options.Given("distortion") || file.empty() ? "distortion" : "camera",
        camera.fisheye
            ? "that fisheye folds over, or passes 89 degrees from its axis, before the corners of "
              "the image. Simulate the middle of its image, or set a longer rig.focal_px."
            : "that distortion folds over before the corners of the image. Weaken it, or "
              "calibrate again with the target in the corners.");
  }
  return camera;
}

}  // namespace stepbench
