#pragma once

#include <memory>
#include <string>

#include <Eigen/Core>
#include <opencv2/core.hpp>

namespace stepbench {

using Rgb = Eigen::Array3f;  // Linear.

// A baked, repeating image, which every renderer reads alike.
struct Texture {
  Texture(cv::Mat3w linear_rgb, double side_m);

  cv::Mat3w rgb;  // 65535 is 1.
  Rgb mean;
  float deviation;  // Of green within 6 cm, as a share of its mean.
  double size_m;    // The length of one repeat.
};

// How a floor departs from smooth and evenly coated, as three channels of a texture: its fall
// along u and along v, and how matt it is, from 0 to 1.
struct Finish {
  static constexpr float kSteepest = 2;  // Falls are stored from minus this to this.
  static constexpr float kMattRoughness = 0.3F;

  [[nodiscard]] static std::shared_ptr<const Texture> Of(const cv::Mat1f& fall_u,
                                                         const cv::Mat1f& fall_v,
                                                         const cv::Mat1f& matt);
  // The falls of a square of heights that repeats.
  [[nodiscard]] static std::array<cv::Mat1f, 2> Falls(const cv::Mat1f& heights_m, double side_m);
};

class Relief;

struct Material {
  std::shared_ptr<const Texture> texture;  // None is a plain colour.
  Rgb colour = Rgb::Constant(0.5F);        // The mean albedo.
  float contrast = 1;                      // Scales the texture's departure from its mean.
  Rgb emission = Rgb::Zero();
  float gloss = 0;          // 1 is a clear coat of index 1.5, which reflects by Fresnel's law.
  float roughness = 0.05F;  // Of that coat: the spread of its slopes, which blurs reflections.

  // Only floors have these.
  std::shared_ptr<const Texture> finish;  // See `Finish`. It repeats with `texture`.
  float matt = 1;                         // Scales the finish's. What is matt has no coat.
  std::shared_ptr<const Relief> relief;
  std::string name;

  // albedo = Offset() + Gain() * texel
  [[nodiscard]] Rgb Gain() const {
    return texture ? Rgb(contrast * colour / texture->mean) : Rgb::Zero();
  }
  [[nodiscard]] Rgb Offset() const { return texture ? Rgb((1 - contrast) * colour) : colour; }
};

}  // namespace stepbench
