#include "bench/training/cache.h"

#include <cstdlib>

#include "core/io/json.h"
#include "core/os/content_hash.h"
#include "sim/simulation.h"

namespace stepbench {
namespace {

// Raised whenever the same recipe and frames stop giving the same patches or weights.
constexpr int kTrainingVersion = 1;

std::filesystem::path CacheFolder() {
  for (const auto& [variable, below] :
       {std::pair{"XDG_CACHE_HOME", "stepbench"}, {"HOME", ".cache/stepbench"}}) {
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder != '\0') {
      return std::filesystem::path(folder) / below;
    }
  }
  throw InputError("training has nowhere to keep its work. Set XDG_CACHE_HOME to a folder.");
}

template <typename Matrix>
std::vector<int> EntriesOf(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

PatchScores ScoresFromJson(const Json& json) {
  return {json.at("loss"), Eigen::Matrix3i(json.at("confusion").get<std::array<int, 9>>().data())};
}

}  // namespace

std::filesystem::path CacheFile(std::string_view identity, std::string_view extension) {
  const std::string key = fmt::format("{} {} {}", kSimulatorVersion, kTrainingVersion, identity);
  return CacheFolder() / fmt::format("{}.{}", ContentHash(key), extension);
}

void SaveResult(std::string_view identity, const TrainingResult& result) {
  const auto scores = [](const PatchScores& part) {
    return Json{{"loss", part.loss}, {"confusion", EntriesOf(part.confusion)}};
  };
  WriteFile(CacheFile(identity, "weights"), result.weights.Save());
  WriteJson(CacheFile(identity, "json"), {{"recipe", result.weights.recipe},
                                          {"epoch", result.epoch},
                                          {"learning_rate", result.learning_rate},
                                          {"fell_back", result.fell_back},
                                          {"patches", EntriesOf(result.patches)},
                                          {"validation", scores(result.validation)},
                                          {"test", scores(result.test)}});
}

std::optional<TrainingResult> LoadResult(std::string_view identity) {
  const std::filesystem::path weights = CacheFile(identity, "weights");
  const std::filesystem::path figures = CacheFile(identity, "json");
  if (!std::filesystem::exists(weights) || !std::filesystem::exists(figures)) {
    return std::nullopt;
  }
  return ReadJson(figures, [&](const Json& json) {
    return TrainingResult{
        .weights = Weights::Parse(ReadFile(weights), weights.string()),
        .epoch = json.at("epoch"),
        .learning_rate = json.at("learning_rate"),
        .fell_back = json.at("fell_back"),
        .patches = Eigen::Vector3i(json.at("patches").get<std::array<int, 3>>().data()),
        .validation = ScoresFromJson(json.at("validation")),
        .test = ScoresFromJson(json.at("test"))};
  });
}

}  // namespace stepbench
