#include "bench/hosts/score_range.h"

#include <algorithm>

#include "core/error.h"
#include "core/io/json.h"
#include "core/task.h"

namespace stepbench {
namespace {

constexpr const char* kHighestScoresFile = "highest-scores.json";

}  // namespace

void RefuseZeroAndOne(int highest_score, std::string_view masks) {
  if (highest_score == 1) {
    throw InputError(
        "the masks {} hold only 0 and 1, but a positive is {} or more. Multiply them by 255.",
        masks, kPositiveScore);
  }
}

HighestScores LoadHighestScores(const std::filesystem::path& run) {
  try {
    return ReadJson(run / kHighestScoresFile,
                    [](const Json& json) { return json.get<HighestScores>(); });
  } catch (const InputError&) {
    return {};  // Absent, or lost in a power cut.
  }
}

void RaiseHighestScores(const std::filesystem::path& run, const HighestScores& scores) {
  HighestScores highest = LoadHighestScores(run);
  for (const auto& [detector, score] : scores) {
    highest[detector] = std::max(highest[detector], score);
  }
  WriteJson(run / kHighestScoresFile, highest);
}

}  // namespace stepbench
