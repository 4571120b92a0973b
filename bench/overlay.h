#pragma once

#include <string>

#include "bench/answer_key.h"
#include "core/frame.h"

namespace stepbench {

// Near is bright, far is dark, and invalid is black.
[[nodiscard]] cv::Mat3b DepthPicture(const DepthImage& depth);

// Positives by whether they are right, and the truth that they missed. Unscored pixels are dimmed.
[[nodiscard]] cv::Mat3b DrawScored(const cv::Mat3b& picture, const cv::Mat1b& score,
                                   const AnswerKey& key);

// For when there is no truth. The score is scaled to the picture.
[[nodiscard]] cv::Mat3b DrawPositives(const cv::Mat3b& picture, const cv::Mat1b& score);

// No larger than `side_px` either way.
[[nodiscard]] cv::Mat3b Shrunk(const cv::Mat3b& picture, int side_px);

}  // namespace stepbench
