#include "sim/auto_exposure.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {

void AutoExposure::Declare(Options options) {
  options.Number("full_well_lux", full_well_lux, {1, 1e5},
                 "The light in which white fills the wells at the usual exposure time");
  options.Number("longest_ratio", longest_ratio, {1, 100},
                 "In less, the exposure grows up to so many times as long");
  options.Number("most_gain", most_gain, {1, 1000}, "In still less, gain rises up to this");
}

AutoExposure::Setting AutoExposure::Meter(const cv::Mat1f& radiance, double lux,
                                          Photosites sensor) const {
  constexpr double kMidGrey = 0.19;
  cv::Mat1f spots;
  cv::resize(radiance, spots, {64, 48}, 0, 0, cv::INTER_NEAREST);
  // A lamp or the sun counts for little more than white, and is left to burn out.
  double exposure = kMidGrey / (cv::mean(spots)[0] + 1e-9);
  for (int round = 0; round < 5; ++round) {
    exposure *= kMidGrey / (cv::mean(cv::min(exposure * spots, 6))[0] + 1e-9);
  }
  const double lack = std::min(exposure * full_well_lux / lux, longest_ratio * most_gain);
  const double shutter_ratio = std::min(lack, longest_ratio);
  sensor.full_well_e *= shutter_ratio / lack;
  return {lack * lux / full_well_lux, shutter_ratio, sensor};
}

}  // namespace stepbench
