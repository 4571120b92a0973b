#pragma once

#include <string>
#include <vector>

#include "core/camera.h"
#include "core/io/calibration/calibration_entries.h"

namespace stepbench {

// What the keys of a calibration mean, under the names that the common tools give them. A key that
// may describe the lens is either understood or refused. `source` names the file in messages.
[[nodiscard]] Intrinsics CameraOfEntries(std::vector<CalibrationEntry> entries, bool rectified,
                                         std::string source);

}  // namespace stepbench
