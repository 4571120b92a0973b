#pragma once

#include <functional>

#include "sim/renderer.h"

namespace stepbench {

// Calls `visit(pixel, p_in_camera)` along the part of a line that is in the image, about twice a
// pixel.
void TraceInImage(const Polyline& line, const View& view,
                  const std::function<void(cv::Point2d, const Eigen::Vector3d&)>& visit);

// Gives a thread that is thinner than a pixel the depth and object of every pixel on its visible
// part, which would otherwise break up or vanish between the centre rays.
void KeepThreads(const Scene& scene, const View& view, Rendering& rendering);

}  // namespace stepbench
