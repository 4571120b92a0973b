#include "sim/depth/stereo_head.h"

namespace stepbench {

void StereoHead::Declare(Options options) {
  options.Number("projector_lux", projector_lux, {0, 1e5},
                 "Mean light of the dots at 1 m, as the imagers see it; 0 turns them off");
  options.Number("dot_pitch_px", dot_pitch_px, {3, 64}, "Mean distance between dots");
  options.Number("dot_px", dot_px, {0.5, 4}, "Sigma of a dot");
  options.Number("speckle", speckle, {0, 0.5},
                 "Deviation of a dot's light, which differs between the two imagers");
  options.Number("blur_px", blur_px, {0.3, 4}, "Sigma of the lenses' blur");
  options.Number("full_well_e", full_well_e, {50, 1e6}, "Electrons that make white");
  options.Number("read_noise_e", read_noise_e, {0, 1000}, "Noise in the dark");
  auto_exposure.Declare(options);
  options.Integer("window_px", window_px, {3, 9},
                  "Width of what is matched, which is twice as high");
  if (window_px % 2 == 0) {
    options.Refuse("window_px", "must be odd.");
  }
  options.Number(
      "smoothness", smoothness, {0.2, 16},
      "Cost of a change in disparity of 1, for each pixel of that; a jump costs 8 times as much");
  options.Number("min_texture", min_texture, {0, 50},
                 "Where grey levels change by less than this a pixel, there is a hole");
  options.Number("uniqueness", uniqueness, {0, 1},
                 "And where the second best match is not worse than its best by this share");
  options.Number("smoothing_px", smoothing_px, {0, 20},
                 "Sigma of the blur of disparity on a surface");
}

}  // namespace stepbench
