#pragma once

#include <vector>

#include "reports/records/extra_table.h"
#include "reports/records/record.h"

namespace stepbench {

// Tables 1 to 3 and Figure 2a of the IPM paper from a run of the suite `ipm-paper`, with the
// published figures beside ours.
[[nodiscard]] std::vector<ExtraTable> IpmPaperTables(const std::vector<TrialRecord>& records);

// Figure 2a: how far from the floor homography's prediction a point lands that is `point_m` high
// and 0.5 m ahead, after a level camera with f = 250 px has moved 0.1 m.
[[nodiscard]] double HomographyErrorPx(double camera_m, double point_m);

}  // namespace stepbench
