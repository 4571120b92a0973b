#pragma once

#include <opencv2/core.hpp>

#include "core/camera.h"

// Geometry on images of 1 / depth, where 0 is invalid. A plane is linear in such an image, so
// interpolation and blur leave it flat.
namespace stepbench {

// Depth to inverse depth or back, keeping zeros. The two images may be the same.
void InvertDepth(const cv::Mat1f& from, cv::Mat1f& to);

// Resizes bilinearly, but takes the nearest pixel beside a hole or a jump of more than a tenth.
[[nodiscard]] cv::Mat1f ResampleSurfaces(const cv::Mat1f& inverse_depth, cv::Size size);

// The cosine of the angle between each ray and the normal of what it hits, with 255 for 1.
[[nodiscard]] cv::Mat1b IncidenceCosines(const cv::Mat1f& inverse_depth, const PixelRays& rays);

// Marks what is hidden from a viewpoint `baseline_m` to the right. With `left_band`, that viewpoint
// has the same field of view, and what falls outside it is marked too.
[[nodiscard]] cv::Mat1b OcclusionShadows(const cv::Mat1f& inverse_depth, const PixelRays& rays,
                                         float baseline_m, bool left_band);

}  // namespace stepbench
