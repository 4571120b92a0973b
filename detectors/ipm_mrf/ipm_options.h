#pragma once

#include "core/config/options.h"

namespace stepbench {

// Counts of pixels and rows are for the paper's camera: 320x240, 6.3 cm above the floor.

struct TriggerOptions {
  bool enabled = true;
  double edge_threshold = 160;
  int min_change_px = 27;
  double min_change_share = 0.045;
  int hold_frames = 3;
};

struct WarpOptions {
  double min_travel_m = 0.11;
  double blur_px = 1.5;
  double difference_threshold = 9.2;
  int min_flagged_px = 300;
  bool vertical_plane = true;
  double min_ratio = 1.5;
};

struct AppearanceOptions {
  int levels = 64;
  int texture_window_px = 6;
  double texture_scale_share = 0.001;
  double kernel_sigma_levels = 2.6;
  double min_share = 0.0019;
};

struct BorderOptions {
  int coarse_step_px = 4;
  int margin_rows = 16;
  int search_rows = 21;
};

struct FloorQueueOptions {
  int strip_rows = 15;
  double spacing_m = 0.05;
  double candidate_turn_deg = 25;
  double promotion_m = 0.26;
  double reference_turn_deg = 45;
  double expiry_m = 1;
};

struct SegmentationOptions {
  bool enabled = true;
  double lambda = 11;
  double sigma_scale = 1;
  int opening_px = 3;
  int median_columns = 4;
};

struct IpmMrfOptions {
  TriggerOptions trigger;
  WarpOptions warp;
  AppearanceOptions appearance;
  BorderOptions border;
  FloorQueueOptions floor;
  SegmentationOptions mrf;

  void Declare(Options& options);
};

}  // namespace stepbench
