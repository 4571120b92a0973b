#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/recording/image_list.h"

namespace stepbench {

struct ImageStreams {
  ImageList colour;
  ImageList depth;
  bool paired_by_time = true;  // If not, by name.
  bool timed = true;           // If not, the times only give the order.
  std::vector<std::string> notes;
};

// The images of a TUM RGB-D folder, of rgb/ and depth/ sub-folders, or of the folder itself.
[[nodiscard]] ImageStreams FindImages(const std::filesystem::path& folder,
                                      std::optional<double> rate_hz);

// Whether a file among a recording's images is named as a label mask.
[[nodiscard]] bool IsNamedAsLabels(const std::filesystem::path& path);

}  // namespace stepbench
