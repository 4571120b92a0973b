#include "reports/min_height.h"

namespace stepbench {

std::string_view MinHeight::StatusName() const { return ""; }
std::string MinHeight::Sentence() const { return ""; }
std::vector<MinHeight> MinHeights(const std::vector<TrialRecord>&) { return {}; }

}  // namespace stepbench
