#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/training/recipe.h"
#include "core/files.h"

namespace stepbench {

ExitStatus TrainCommand(const Arguments& arguments, const Console& console) {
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
