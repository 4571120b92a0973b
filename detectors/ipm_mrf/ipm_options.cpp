#include "detectors/ipm_mrf/ipm_options.h"

namespace stepbench {
namespace {

void DeclareStage(Options options, TriggerOptions& trigger) {
  options.Flag("enabled", trigger.enabled, "Skip frames while the count of edges is steady");
  options.Number("edge_threshold", trigger.edge_threshold, {1, 1000},
                 "Canny's high threshold; the low one is a third of it");
  options.Tunable({10, 200});
  options.Integer("min_change_px", trigger.min_change_px, {0, 1e6},
                  "The count of edge pixels must change by more than this");
  options.Tunable({5, 100});
  options.Number("min_change_share", trigger.min_change_share, {0, 1},
                 "The count must also change by more than this share");
  options.Tunable({0.02, 0.3});
  options.Integer("hold_frames", trigger.hold_frames, {0, 1000},
                  "Frames examined after a change or an obstacle (paper)");
}

void DeclareStage(Options options, WarpOptions& warp) {
  options.Number("min_travel_m", warp.min_travel_m, {0.001, 1},
                 "Least travel between the two frames compared");
  options.Tunable({0.04, 0.25});
  options.Number("blur_px", warp.blur_px, {0.1, 10},
                 "Gaussian blur of the difference between the frames");
  options.Tunable({0.5, 3});
  options.Number("difference_threshold", warp.difference_threshold, {1, 254},
                 "A pixel is flagged when it differs by more grey levels than this");
  options.Tunable({2, 30});
  options.Integer("min_flagged_px", warp.min_flagged_px, {0, 1e6},
                  "Threshold1, which N_floor must exceed (paper)");
  options.Flag("vertical_plane", warp.vertical_plane,
               "Ask whether a vertical plane explains the misfit (paper)");
  options.Number("min_ratio", warp.min_ratio, {0, 100},
                 "Threshold2, which N_floor / N_obstacle must exceed (paper)");
}

void DeclareStage(Options options, AppearanceOptions& appearance) {
  options.Integer("levels", appearance.levels, {2, 256}, "Levels of intensity and texture (paper)");
  options.Integer("texture_window_px", appearance.texture_window_px, {2, 32},
                  "Side of the texture descriptor's patch (paper)");
  options.Number("texture_scale_share", appearance.texture_scale_share, {1e-6, 1},
                 "Sigma squared of Eq. 4, as a share of the largest det g (paper)");
  options.Number("kernel_sigma_levels", appearance.kernel_sigma_levels, {0.1, 32},
                 "Width of the density kernel of Eqs. 6 and 10");
  options.Tunable({0.4, 5});
  options.Number("min_share", appearance.min_share, {1e-9, 0.1},
                 "Least probability of a level, which keeps logarithms finite");
  options.Tunable({1e-6, 1e-2});
}

void DeclareStage(Options options, BorderOptions& border) {
  options.Integer("coarse_step_px", border.coarse_step_px, {1, 32},
                  "Reduction of each side for the first scan; 4 gives 1/16 of the area (paper)");
  options.Integer("margin_rows", border.margin_rows, {1, 100},
                  "Least number of rows on either side of the line");
  options.Tunable({2, 16});
  options.Integer("search_rows", border.search_rows, {0, 100},
                  "The vertical plane may stand up to this far above the line; 0 is to the letter");
}

void DeclareStage(Options options, FloorQueueOptions& floor) {
  options.Integer("strip_rows", floor.strip_rows, {1, 1000},
                  "Bottom rows from which the floor is learnt (paper)");
  options.Number("spacing_m", floor.spacing_m, {0.001, 1}, "Least distance between queued strips");
  options.Number("candidate_turn_deg", floor.candidate_turn_deg, {0, 180},
                 "Turn that drops a candidate (paper)");
  options.Number("promotion_m", floor.promotion_m, {0, 10},
                 "Travel that makes a candidate a reference (paper)");
  options.Number("reference_turn_deg", floor.reference_turn_deg, {0, 180},
                 "Turn that drops a reference (paper)");
  options.Number("expiry_m", floor.expiry_m, {0.01, 20}, "Travel that drops a reference (paper)");
  if (floor.expiry_m <= floor.promotion_m) {
    options.Refuse(options.Given("expiry_m") ? "expiry_m" : "promotion_m",
                   "expiry_m must exceed promotion_m, or no strip ever serves as a reference. "
                   "Raise the first or lower the second.");
  }
}

void DeclareStage(Options options, SegmentationOptions& mrf) {
  options.Flag("enabled", mrf.enabled,
               "Segment by appearance, rather than return the flagged pixels (paper)");
  options.Number("lambda", mrf.lambda, {0, 100}, "Weight of the smoothness term of Eq. 13");
  options.Tunable({0.5, 30});
  options.Number("sigma_scale", mrf.sigma_scale, {0.1, 10},
                 "Sigma of Eq. 13, in root-mean-square differences between neighbours");
  options.Tunable({0.5, 5});
  options.Integer("opening_px", mrf.opening_px, {1, 31}, "Side of the morphological opening");
  options.Integer("median_columns", mrf.median_columns, {1, 101},
                  "Width of the median filter on the obstacle's foot");
  options.Tunable({3, 25});
  if (mrf.opening_px % 2 == 0) {
    options.Refuse("opening_px", "must be odd, or the opening shifts the mask. Add or take 1.");
  }
}

}  // namespace

void IpmMrfOptions::Declare(Options& options) {
  std::string ablation = "none";
  options.Choice("ablation", ablation,
                 {"none", "no-trigger", "no-vertical-plane", "no-mrf", "plain"},
                 "Leaves out one stage; plain IPM leaves out all three");
  const auto keeps = [&](std::string_view name) { return ablation != name && ablation != "plain"; };
  trigger.enabled = keeps("no-trigger");
  warp.vertical_plane = keeps("no-vertical-plane");
  mrf.enabled = keeps("no-mrf");
  DeclareStage(options.Section("trigger"), trigger);
  DeclareStage(options.Section("warp"), warp);
  DeclareStage(options.Section("appearance"), appearance);
  DeclareStage(options.Section("border"), border);
  DeclareStage(options.Section("floor"), floor);
  DeclareStage(options.Section("mrf"), mrf);
}

}  // namespace stepbench
