#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// Steps are long, sharp jumps in height between two level surfaces, judged against the noise that
// the frame itself shows. docs/level-jump.md gives the method.
[[nodiscard]] DetectorFactory ConfigureLevelJump(Options options);

}  // namespace stepbench
