#include "bench/catalogue.h"

#include "bench/papers/table_sets.h"
#include "bench/training/recipe.h"
#include "detectors/patch_cnn/patch_cnn.h"

namespace stepbench {

Catalogue FullCatalogue() {
  Catalogue catalogue{{DetectorKinds().begin(), DetectorKinds().end()}};
  std::ranges::find(catalogue.detectors, &ConfigurePatchCnn, &DetectorKind::configure)->configure =
      ConfigurePatchCnnWithRecipe;
  std::ranges::transform(TableSets(), std::back_inserter(catalogue.tables), &TableSet::name);
  return catalogue;
}

Suite LoadSuite(const std::string& name_or_path, const Settings& overrides,
                const std::filesystem::path& folder) {
  const SettingsFile file = OpenSuiteFile(name_or_path, folder);
  return {ExpandSuite(file, overrides), file.name, FullCatalogue()};
}

}  // namespace stepbench
