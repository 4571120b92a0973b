#include "detectors/patch_cnn/checkpoint.h"

#include "core/io/json.h"

namespace stepbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Adam, mean, mean_square, updates)

void SaveCheckpoint(const std::filesystem::path& path, const TrainingState& state) {
  const nlohmann::json json = {
      {"weights", state.weights.Save()}, {"optimisers", state.optimisers},
      {"epochs", state.epochs},          {"collapsed_epochs", state.collapsed_epochs},
      {"kept", state.kept.Save()},       {"kept_epoch", state.kept_epoch},
      {"kept_loss", state.kept_loss}};
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  WriteFile(path, bytes);
}

std::optional<TrainingState> LoadCheckpoint(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  try {
    const auto json = nlohmann::json::from_cbor(ReadFile(path));
    const auto weights = [&](const char* key) {
      return Weights::Parse(json.at(key).get<std::string>(), path.string());
    };
    return TrainingState{.weights = weights("weights"),
                         .optimisers = json.at("optimisers").get<std::array<Adam, 8>>(),
                         .epochs = json.at("epochs"),
                         .collapsed_epochs = json.at("collapsed_epochs"),
                         .kept = weights("kept"),
                         .kept_epoch = json.at("kept_epoch"),
                         .kept_loss = json.at("kept_loss")};
  } catch (const nlohmann::json::exception& error) {
    throw InputError("{} is damaged: {}. Remove it to train from the start.", path.string(),
                     error.what());
  }
}

}  // namespace stepbench
