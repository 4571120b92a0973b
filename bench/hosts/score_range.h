#pragma once

// A mask of 0 and 1 would score as if it marked nothing. One frame cannot show that, since a graded
// detector may well stay as low on it, so the highest score of all its frames decides.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace stepbench {

// `masks` says whose they are, as in "in predictions" or "of my-detector".
void RefuseZeroAndOne(int highest_score, std::string_view masks);

// By detector. A run keeps them in a file, as it may be played in several parts.
using HighestScores = std::map<std::string, int>;

[[nodiscard]] HighestScores LoadHighestScores(const std::filesystem::path& run);
void RaiseHighestScores(const std::filesystem::path& run, const HighestScores& scores);

}  // namespace stepbench
