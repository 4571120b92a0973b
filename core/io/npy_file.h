#pragma once

#include <string>
#include <string_view>

#include <opencv2/core.hpp>

namespace stepbench {

[[nodiscard]] bool IsNpy(std::string_view bytes);

// The one image that numpy.save wrote. Unsigned 8-bit and 16-bit values keep their type, other
// integers become CV_32S, and reals CV_32F. `source` names the file in messages.
[[nodiscard]] cv::Mat DecodeNpy(std::string_view bytes, const std::string& source);

// The same for a table, which may have one row or none.
[[nodiscard]] cv::Mat DecodeNpyTable(std::string_view bytes, const std::string& source);

}  // namespace stepbench
