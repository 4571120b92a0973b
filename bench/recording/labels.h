#pragma once

#include <filesystem>
#include <vector>

#include "core/io/recording/recording.h"
#include "core/task.h"
#include "core/zone.h"
#include "sim/truth.h"

namespace stepbench {

// For each frame, the image that is named after its colour or its depth, or else an empty path.
[[nodiscard]] std::vector<std::filesystem::path> ImagesByFrame(
    const Recording& recording, const std::vector<std::filesystem::path>& images);

// The label masks in --labels, in the recording's labels/ or masks/, or among its images.
[[nodiscard]] std::vector<std::filesystem::path> FindLabels(const Recording& recording,
                                                            const LabelOptions& options);

// A user's label mask as truth. It says nothing of distance, so only the zone's region applies.
[[nodiscard]] FrameTruth ReadLabels(const std::filesystem::path& path, const LabelOptions& options,
                                    Task task, const Zone& zone);

// The truth of a frame that shows no hazard.
[[nodiscard]] FrameTruth BareGround(cv::Size size, const Zone& zone);

}  // namespace stepbench
