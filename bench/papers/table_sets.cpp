#include "bench/papers/table_sets.h"

#include "bench/papers/ipm_paper.h"
#include "bench/papers/patch_paper.h"
#include "reports/analysis/paired.h"
#include "reports/analysis/validation.h"

namespace stepbench {

std::span<const TableSet> TableSets() {
  constexpr auto kPatchPaper = [](const std::vector<TrialRecord>& records) {
    return PatchPaperTables(CachedPatchPaperNetworks(), records);
  };
  static constexpr std::array kSets = {
      TableSet{"paired", PairedDifferences}, TableSet{"validation", ValidationTable},
      TableSet{"ipm-paper", IpmPaperTables},
      TableSet{"patch-paper", kPatchPaper, TrainPatchPaperNetworks}};
  return kSets;
}

std::vector<TableSet> TableSetsOf(const SuiteText& suite) {
  std::vector<std::string> names;
  for (const auto& [name, toml] : suite) {
    std::vector<std::string> own;
    Options(Settings::FromToml(toml, name)).Texts("tables", own, "");
    names.insert(names.end(), own.begin(), own.end());
  }
  std::vector<TableSet> sets;
  std::ranges::copy_if(TableSets(), std::back_inserter(sets), [&](const TableSet& set) {
    return std::ranges::count(names, set.name) > 0;
  });
  return sets;
}

}  // namespace stepbench
