#include "bench/tables/registry.h"

#include "bench/tables/ipm_paper.h"
#include "bench/tables/patch_paper.h"
#include "reports/paired.h"

namespace stepbench {

std::span<const TableSet> TableSets() {
  static constexpr std::array kSets = {
      TableSet{"paired",
               [](const Suite&, const auto& records) { return PairedDifferences(records); }},
      TableSet{"ipm-paper",
               [](const Suite&, const auto& records) { return IpmPaperTables(records); }},
      TableSet{"patch-paper",
               [](const Suite&, const auto& records) {
                 return PatchPaperTables(CachedPatchPaperNetworks(), records);
               },
               [](const Suite&, const Console& console) { TrainPatchPaperNetworks(console); }},
  };
  return kSets;
}

}  // namespace stepbench
