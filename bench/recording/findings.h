#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/predictor.h"

// What a detector found in a recording, as a table and as a page. Neither needs truth.
namespace stepbench {

struct FrameFinding {
  int index = 0;
  std::string name;
  double time_s = 0;
  std::optional<PlanarPose> odom_from_base;
  int marked_px = 0;
  Prediction prediction;  // Without its score image.
};

[[nodiscard]] std::string FindingsCsv(const std::vector<FrameFinding>& findings);

// The page shows pictures from the folder overlays/ beside it.
[[nodiscard]] std::string FindingsHtml(const std::string& title,
                                       const std::vector<std::string>& notes,
                                       const std::vector<FrameFinding>& findings);

}  // namespace stepbench
