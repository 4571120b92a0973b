#include "core/zone.h"

namespace stepbench {

void Zone::Declare(Options options) {
  options.Numbers("range_m", range_m, {0, 50}, "Nearest and farthest scored distance ahead");
  options.Numbers("region", region, {0, 1},
                  "Scored left, top, right and bottom, as shares of the image");
  if (range_m[0] >= range_m[1]) {
    options.Refuse("range_m", "the nearer distance must come first.");
  }
  if (constexpr double kLeast = 0.02;
      region[2] - region[0] < kLeast || region[3] - region[1] < kLeast) {
    options.Refuse("region",
                   "must be [left, top, right, bottom], and at least 0.02 wide and high.");
  }
}

}  // namespace stepbench
