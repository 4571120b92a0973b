#pragma once

#include <filesystem>

#include "core/io/json.h"
#include "detectors/detector.h"

namespace stepbench {

// Reads "points" and "grid" of a keep-out answer, which docs/own-detector.md describes. A file that
// either names is sought from `folder`. Throws InputError, whose message follows a detector's name.
void ReadMarks(const Json& answer, const std::filesystem::path& folder, Detection& detection);

}  // namespace stepbench
