#pragma once

#include <opencv2/core.hpp>

namespace stepbench {

// 0.0075 of the diagonal, as in the BSDS boundary benchmark.
[[nodiscard]] double TolerancePx(cv::Size image);

// The pixels within the tolerance of its centre.
[[nodiscard]] cv::Mat1b ToleranceDisc(cv::Size image);

// The box around a mask's pixels, with room for a kernel.
[[nodiscard]] cv::Rect Around(const cv::Mat1b& mask, const cv::Mat& kernel);

// As cv::dilate, but only where there is anything to grow.
[[nodiscard]] cv::Mat1b Dilated(const cv::Mat1b& mask, const cv::Mat& kernel,
                                cv::Point anchor = {-1, -1});

}  // namespace stepbench
