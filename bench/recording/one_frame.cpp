#include "bench/recording/one_frame.h"

#include "bench/recording/mount.h"
#include "bench/recording/real_camera.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"

namespace stepbench {

OneFrame::OneFrame(const std::filesystem::path& depth, const std::filesystem::path& rgb,
                   const RecordingOptions& options, const Zone& zone)
    : zone_(zone) {
  if (options.camera.empty()) {
    throw InputError(
        "--depth needs --camera: a calibration file, or fx,fy,cx,cy for the depth image.");
  }
  DepthImage& image = frame_.depth.emplace(ReadDepthImage(depth, StatedDepthScale(options)));
  image.camera = FitToImage(ParseCamera(options.camera, options.rectified), image.counts.size(),
                            options.camera);
  if (!rgb.empty()) {
    const cv::Mat3b bgr = ReadColourImage(rgb, OrientationBeside(rgb, depth));
    frame_.colour = {bgr, FitToImage(image.camera, bgr.size(), depth)};
  }
  RequireDepthInRange(image, zone, depth);
  const Mount mount = SettleMount(options.mount, std::array{image}, depth);
  note_ = mount.note;
  calibration_ = {image.camera, mount.base_from_camera};
  frame_.down_in_camera = DownInCamera(mount.base_from_camera);
}

}  // namespace stepbench
