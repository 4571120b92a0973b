#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/training/mask_recipe.h"
#include "bench/training/recipe.h"
#include "core/files.h"

namespace stepbench {
namespace {

ExitStatus TrainGroundMask(const Arguments& arguments, const Console& console) {
  const MaskRecipe recipe(arguments.recipe, arguments.Overrides());
  PrepareOutputFile(arguments);
  const TrainedMask trained = recipe.Train(console);
  WriteFile(arguments.output, trained.weights.Save());
  console.out << fmt::format(
      "{}Use it with --set detector.patch-cnn.mask=network --set "
      "detector.patch-cnn.mask_weights={}\n",
      trained.report, arguments.output.string());
  return kFine;
}

}  // namespace

ExitStatus TrainCommand(const Arguments& arguments, const Console& console) {
  if (IsMaskRecipe(arguments.recipe)) {
    return TrainGroundMask(arguments, console);
  }
  const Recipe recipe(arguments.recipe, arguments.Overrides());
  PrepareOutputFile(arguments);
  const TrainedNetwork trained = recipe.Train(console);
  WriteFile(arguments.output, trained.weights.Save());
  console.out << fmt::format(
      "Kept epoch {}, with an accuracy of {:.3f} on patches from held-out scenes.\n"
      "Use it with --set detector.patch-cnn.weights={}\n",
      trained.best.epoch, trained.best.validation.Accuracy(), arguments.output.string());
  return kFine;
}

}  // namespace stepbench
