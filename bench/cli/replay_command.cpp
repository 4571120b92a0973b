#include "bench/cli/commands.h"

namespace stepbench {

ExitStatus ReplayCommand(const Arguments&, const Console&) { return kIncomplete; }

}  // namespace stepbench
