#include "bench/scoring/overlay.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

void Tint(cv::Mat3b& picture, const cv::Mat1b& mask, const OverlayColour& colour) {
  const cv::Scalar bgr(colour.rgb[2], colour.rgb[1], colour.rgb[0]);
  cv::Mat(picture * (1 - colour.opacity) + bgr * colour.opacity).copyTo(picture, mask);
}

// A line one pixel wide would vanish when a large picture is shown small.
cv::Mat1b Thickened(const cv::Mat1b& mask) {
  const int width_px = 1 + 2 * (std::max(mask.rows, mask.cols) / 700);
  cv::Mat1b thick;
  cv::dilate(mask, thick, cv::Mat1b::ones(width_px, width_px));
  return thick;
}

cv::Mat ShrunkImage(const cv::Mat& image, int side_px) {
  const double scale =
      std::min(1.0, static_cast<double>(side_px) / std::max(image.rows, image.cols));
  cv::Mat small;
  cv::resize(image, small, {}, scale, scale, cv::INTER_AREA);
  return small;
}

}  // namespace

cv::Mat3b DepthPicture(const DepthImage& depth) {
  double nearest = 1;
  cv::minMaxLoc(depth.counts, &nearest, nullptr, nullptr, nullptr, depth.counts > 0);
  cv::Mat1b closeness;
  cv::divide(255 * nearest, depth.counts, closeness, CV_8U);
  cv::Mat3b picture;
  cv::applyColorMap(closeness, picture, cv::COLORMAP_CIVIDIS);
  return picture.setTo(0, depth.counts == 0);
}

std::vector<OverlayLayer> ScoredLayers(const cv::Mat1b& score, const AnswerKey& key) {
  const auto has = [&](AnswerKey::Role role) { return cv::Mat1b((key.roles() & role) != 0); };
  const cv::Mat1b positive = score >= kPositiveScore;
  const cv::Mat1b counted = has(AnswerKey::kCounted);
  const cv::Mat1b found = Thickened(positive & counted & has(AnswerKey::kCorrect));
  return {{kUnscoredColour, ~has(AnswerKey::kScored) & ~counted},
          {kMissedColour, Thickened(counted & has(AnswerKey::kTruth)) & ~found},
          {kIgnoredColour, positive & ~counted},
          {kFalseColour, Thickened(positive & counted & ~has(AnswerKey::kCorrect)) & ~found},
          {kFoundColour, found}};
}

cv::Mat4b Transparency(const OverlayLayer& layer, int side_px) {
  const cv::Mat1b covered = ShrunkImage(layer.mask, side_px) > 0;
  const auto& [red, green, blue] = layer.colour.rgb;
  cv::Mat4b image = cv::Mat4b::zeros(covered.size());
  return image.setTo(cv::Scalar(blue, green, red, 255 * layer.colour.opacity), covered);
}

cv::Mat3b DrawScored(const cv::Mat3b& picture, const cv::Mat1b& score, const AnswerKey& key) {
  cv::Mat3b drawn = picture.clone();
  for (const OverlayLayer& layer : ScoredLayers(score, key)) {
    Tint(drawn, layer.mask, layer.colour);
  }
  return drawn;
}

cv::Mat3b DrawPositives(const cv::Mat3b& picture, const cv::Mat1b& score) {
  cv::Mat1b scaled;
  cv::resize(score, scaled, picture.size(), 0, 0, cv::INTER_LINEAR);
  cv::Mat3b drawn = picture.clone();
  Tint(drawn, Thickened(scaled >= kPositiveScore), kFalseColour);
  return drawn;
}

cv::Mat3b Shrunk(const cv::Mat3b& picture, int side_px) { return ShrunkImage(picture, side_px); }

}  // namespace stepbench
