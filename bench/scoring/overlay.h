#pragma once

#include <vector>

#include "bench/scoring/answer_key.h"
#include "core/frame.h"
#include "reports/pages/overlay_colours.h"

namespace stepbench {

// Near is bright, far is dark, and invalid is black.
[[nodiscard]] cv::Mat3b DepthPicture(const DepthImage& depth);

struct OverlayLayer {
  OverlayColour colour;
  cv::Mat1b mask;
};

// From the bottom up: unscored pixels, the truth that was missed, and positives by whether they are
// right.
[[nodiscard]] std::vector<OverlayLayer> ScoredLayers(const cv::Mat1b& score, const AnswerKey& key);

// The layer as an image to lay over a picture that was Shrunk to `side_px`.
[[nodiscard]] cv::Mat4b Transparency(const OverlayLayer& layer, int side_px);

// The picture under all its ScoredLayers.
[[nodiscard]] cv::Mat3b DrawScored(const cv::Mat3b& picture, const cv::Mat1b& score,
                                   const AnswerKey& key);

// For when there is no truth. The score is scaled to the picture.
[[nodiscard]] cv::Mat3b DrawPositives(const cv::Mat3b& picture, const cv::Mat1b& score);

// No larger than `side_px` either way.
[[nodiscard]] cv::Mat3b Shrunk(const cv::Mat3b& picture, int side_px);

}  // namespace stepbench
