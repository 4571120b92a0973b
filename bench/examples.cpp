#include "bench/examples.h"

namespace stepbench {

void DrawExamples(const std::vector<TrialSpec>&, const SourceOpener&,
                  const std::filesystem::path&) {}

}  // namespace stepbench
