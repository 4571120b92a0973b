#include "bench/cli/commands.h"

namespace stepbench {

ExitStatus CompareCommand(const Arguments&, const Console&) { return kIncomplete; }

}  // namespace stepbench
