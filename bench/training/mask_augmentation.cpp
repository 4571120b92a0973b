#include "bench/training/mask_augmentation.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

cv::Matx23d RandomCrop(cv::Size image, Random& random) {
  const double share = random.Uniform(0.65, 1);
  const double roll = random.Spread(0.08);
  const double across = share * image.width / kMaskInputPx * random.Sign();
  const double down = share * image.height / kMaskInputPx;
  const cv::Matx22d turn(across, -roll * down, roll * across, down);
  const cv::Vec2d centre{image.width * (0.5 + random.Spread((1 - share) / 2)),
                         image.height * (0.5 + random.Spread((1 - share) / 2))};
  const cv::Vec2d corner = centre - turn * cv::Vec2d::all(kMaskInputPx / 2.0);
  return {turn(0, 0), turn(0, 1), corner[0], turn(1, 0), turn(1, 1), corner[1]};
}

// Saturation may turn negative, which gives the opposite hues.
cv::Matx33d RandomColourMix(Random& random) {
  const double saturation = random.Uniform(-0.5, 1.5);
  cv::Matx33d mix = saturation * cv::Matx33d::eye() + cv::Matx33d::all((1 - saturation) / 3);
  for (double& entry : mix.val) {
    entry += random.Spread(0.08);
  }
  return mix * random.Uniform(0.6, 1.2);
}

cv::Mat1b RandomToneCurve(Random& random) {
  const double gamma = std::exp(random.Spread(0.4));
  cv::Mat1b curve(1, 256);
  for (int level = 0; level < curve.cols; ++level) {
    curve(level) = cvRound(255 * std::pow(level / 255.0, gamma));
  }
  return curve;
}

}  // namespace

MaskExample Augmented(const MaskExample& example, Random random) {
  const cv::Matx23d image_from_crop = RandomCrop(example.bgr.size(), random);
  const auto crop = [&](const cv::Mat& image) {
    cv::Mat cropped;
    cv::warpAffine(image, cropped, image_from_crop, {kMaskInputPx, kMaskInputPx},
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REFLECT);
    return cropped;
  };
  MaskExample changed{crop(example.bgr), crop(example.ground)};
  cv::transform(changed.bgr, changed.bgr, RandomColourMix(random));
  cv::LUT(changed.bgr, RandomToneCurve(random), changed.bgr);
  return changed;
}

}  // namespace stepbench
