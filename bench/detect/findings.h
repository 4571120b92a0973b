#pragma once

#include <string>
#include <vector>

#include "bench/prediction.h"

// What a detector found in a recording, as a table and as a page. Neither needs truth.
namespace stepbench {

// "Examined 14 of 15 frames, and marked something in 4."
[[nodiscard]] std::string FindingsSentence(const std::vector<FrameFinding>& findings,
                                           std::size_t frames);

[[nodiscard]] std::string FindingsCsv(const std::vector<FrameFinding>& findings);

// The page shows pictures from the folder overlays/ beside it.
[[nodiscard]] std::string FindingsHtml(const std::string& title,
                                       const std::vector<std::string>& notes,
                                       const std::vector<FrameFinding>& findings);

}  // namespace stepbench
