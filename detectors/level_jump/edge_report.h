#pragma once

#include <vector>

#include "detectors/detector.h"
#include "detectors/level_jump/level_edge.h"

namespace stepbench {

// Paints an edge's lip, and its riser where that faces the camera.
void PaintEdge(const LevelEdge& edge, double value, cv::Mat1b& picture);

// The edges that reach into the zone, and that start from the ground or from another such edge.
// The rim of a table does neither.
[[nodiscard]] Detection ReportEdges(std::vector<LevelEdge> edges, const JumpRule& rule,
                                    const Calibration& calibration, const Zone& zone,
                                    cv::Size size);

}  // namespace stepbench
