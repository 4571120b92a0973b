#pragma once

#include <filesystem>

#include <opencv2/core.hpp>

namespace stepbench {

// The values of a label mask: the indices of a PNG with a palette of colours, and otherwise as
// `ReadGreyImage` gives them. A `binary` mask is one whose values nobody has named. There, paint
// of any kind on a transparent sheet is 255.
[[nodiscard]] cv::Mat1i ReadLabelImage(const std::filesystem::path& path, bool binary);

}  // namespace stepbench
