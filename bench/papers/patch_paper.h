#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/observer.h"
#include "bench/training/cache.h"
#include "reports/records/extra_table.h"
#include "reports/records/record.h"

namespace stepbench {

// Trains those of the suite `patch-paper`'s networks that the cache lacks.
void TrainPatchPaperNetworks(Observer& observer);

// By recipe, such as "paper variant=3".
using TrainingResults = std::map<std::string, TrainingResult, std::less<>>;

[[nodiscard]] TrainingResults CachedPatchPaperNetworks();

// Tables 2 and 3 of the patch paper and its series of heights from a run of the suite
// `patch-paper`, with the published figures beside ours.
[[nodiscard]] std::vector<ExtraTable> PatchPaperTables(const TrainingResults& networks,
                                                       const std::vector<TrialRecord>& records);

}  // namespace stepbench
