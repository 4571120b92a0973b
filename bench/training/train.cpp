#include "bench/output/output_file.h"
#include "bench/training/mask_recipe.h"
#include "bench/training/recipe.h"

namespace stepbench {
namespace {

std::string MacroLine(std::string_view part, const PatchScores& scores) {
  const MacroScores macro = scores.Macro();
  return fmt::format("{} scenes, {} patches: macro precision {:.3f}, recall {:.3f}, F1 {:.3f}\n",
                     part, scores.confusion.sum(), macro.precision, macro.recall, macro.f1);
}

std::string TrainingSummary(const TrainingResult& result) {
  std::string text = fmt::format(
      "Mined {} occlusion, {} step and {} plane patches.\nKept epoch {}, at a rate of {}{}.\n",
      result.patches[0], result.patches[1], result.patches[2], result.epoch, result.learning_rate,
      result.fell_back ? ", the better run of two after a collapse" : "");
  text += MacroLine("Validation", result.validation);
  text += result.Tested() ? MacroLine("Test", result.test) : "";
  if (result.validation.Collapsed()) {
    text += "The network has collapsed: there is a class that it hardly ever recognises.\n";
  }
  return text;
}

}  // namespace

TrainResult Train(const SettingsChoice& recipe, const Destination& output, Observer& observer) {
  const OutputOptions file = OutputOf(output, {recipe});
  const auto train = [&](const auto& by) {
    PrepareOutputFile(file, FileFormat::kWeights);
    auto trained = by.Train(observer);
    WriteOutputFile(file, FileFormat::kWeights, trained.weights.Save());
    return trained;
  };
  if (IsMaskRecipe(recipe.name)) {
    return {train(MaskRecipe(recipe.name, recipe.overrides)).report,
            {"detector.patch-cnn.mask=network",
             "detector.patch-cnn.mask_weights=" + output.path.string()}};
  }
  const TrainingResult trained = train(Recipe(recipe.name, recipe.overrides));
  TrainResult result{TrainingSummary(trained)};
  if (!trained.weights.architecture.padded) {
    result.settings = {"detector.patch-cnn.weights=" + output.path.string()};
  }
  return result;
}

}  // namespace stepbench
