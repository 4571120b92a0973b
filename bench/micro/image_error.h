#pragma once

#include <cmath>
#include <functional>

#include <opencv2/imgproc.hpp>

#include "sim/photosites.h"
#include "sim/renderer.h"

namespace stepbench {

[[nodiscard]] inline cv::Mat3b ExposeCleanly(const Radiance& radiance) {
  return Expose(radiance, {}, {.noise = false}, Random(0));
}

// How far a picture is from the same renderer's at four times the resolution, averaged down in
// linear light: the root mean square, in grey levels. It counts aliasing, blur and grain, and not
// how renderers differ in their lighting.
[[nodiscard]] inline double ImageError(const View& view,
                                       const std::function<Radiance(const View&)>& draw) {
  const cv::Size size = view.camera.Size();
  Radiance converged = draw({view.camera.Resized(size * 4), view.world_from_camera});
  for (cv::Mat1f& plane : converged) {
    cv::resize(plane, plane, size, 0, 0, cv::INTER_AREA);
  }
  return cv::norm(ExposeCleanly(draw(view)), ExposeCleanly(converged)) /
         std::sqrt(3.0 * size.area());
}

}  // namespace stepbench
