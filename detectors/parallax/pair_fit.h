#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/views.h"

namespace stepbench {

// The photometric error between patches of the present view and one earlier view.
class PairFit {
 public:
  // All pairs of one frame share the first two.
  enum Unknown : std::uint8_t {
    kPitch,
    kRoll,
    kEarlierPitch,
    kEarlierRoll,
    kYaw,
    kRight,
    kAhead,
    kGain,
    kUnknownCount
  };
  using Unknowns = Eigen::Matrix<double, kUnknownCount, 1>;

  struct NormalEquations {
    Eigen::Matrix<double, kUnknownCount, kUnknownCount> hessian;
    Unknowns gradient;
  };

  // `level` is the present image before its lean is known. `expected` is the nearness of what each
  // row of each strip should show, and 0 for open floor.
  PairFit(const LevelCamera& camera, const cv::Mat1f& level, const cv::Mat1f& expected,
          const ViewPair& pair);

  // Of a few of the patches, with large errors cut off.
  [[nodiscard]] double MeanError(const Unknowns& x) const;

  // Also takes a step in each upright patch's own distance.
  [[nodiscard]] NormalEquations Linearise(const Unknowns& x);

  // The deviation of the floor's errors at the last `Linearise`.
  [[nodiscard]] float noise_grey() const { return noise_grey_; }

 private:
  static constexpr int kSamples = 16;
  using Lanes = Eigen::Array<float, kSamples, 1>;

  // The derivatives of a patch's errors by the unknowns; then the errors themselves, and their
  // derivatives by the patch's own brightness and inverse distance.
  static constexpr int kError = kUnknownCount;
  static constexpr int kBrightness = kError + 1;
  static constexpr int kPerM = kError + 2;
  using Terms = Eigen::Array<float, kSamples, kPerM + 1>;

  // It may change its brightness, as a glossy floor does.
  struct Patch {
    Lanes x;  // The samples' rays.
    Lanes y;
    Lanes light;
    float levels_per_light = 1;
    std::optional<float> per_m;  // The inverse distance of an upright patch. Others are floor.
  };

  struct Pose;
  struct Glimpse;

  void AddPatch(const cv::Mat1f& image, cv::Rect area, std::optional<float> per_m);
  [[nodiscard]] Pose PoseOf(const Unknowns& x) const;
  [[nodiscard]] bool Look(const Pose& pose, const Patch& patch, Glimpse& glimpse) const;
  [[nodiscard]] Terms TermsOf(const Pose& pose, const Patch& patch, const Glimpse& g) const;

  // Takes out of all terms what one of the patch's own could explain, and returns how much of it.
  static float Eliminate(int term, float stiffness, Terms& terms);

  const LevelCamera* camera_;
  cv::Mat1f earlier_;
  std::vector<Patch> patches_;
  float noise_grey_ = 2;
};

}  // namespace stepbench
