#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/training/mask_recipe.h"
#include "bench/training/recipe.h"
#include "reports/gate/escape.h"

namespace stepbench {
namespace {

OutputOptions WeightsFile(const Arguments& arguments) {
  OutputOptions output = OutputOf(arguments);
  output.inputs.AddSettingsFile(arguments.recipe);
  PrepareOutputFile(output, FileFormat::kWeights);
  return output;
}

ExitStatus TrainGroundMask(const Arguments& arguments, const Console& console) {
  const MaskRecipe recipe(arguments.recipe, arguments.Overrides());
  const OutputOptions output = WeightsFile(arguments);
  const TrainedMask trained = recipe.Train(console);
  WriteOutputFile(output, FileFormat::kWeights, trained.weights.Save());
  console.out << fmt::format(
      "{}Use it with --set detector.patch-cnn.mask=network --set "
      "detector.patch-cnn.mask_weights={}\n",
      trained.report, ShellArgument(output.path.string()));
  return kFine;
}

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

ExitStatus TrainCommand(const Arguments& arguments, const Console& console) {
  if (IsMaskRecipe(arguments.recipe)) {
    return TrainGroundMask(arguments, console);
  }
  const Recipe recipe(arguments.recipe, arguments.Overrides());
  const OutputOptions output = WeightsFile(arguments);
  const TrainingResult result = recipe.Train(console);
  WriteOutputFile(output, FileFormat::kWeights, result.weights.Save());
  console.out << TrainingSummary(result);
  if (!recipe.architecture().padded) {
    console.out << fmt::format("Use it with --set detector.patch-cnn.weights={}\n",
                               ShellArgument(output.path.string()));
  }
  return kFine;
}

}  // namespace stepbench
