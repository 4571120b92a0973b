#include "bench/cli/commands.h"

namespace stepbench {

ExitStatus MinHeightCommand(const Arguments&, const Console&) { return kIncomplete; }

}  // namespace stepbench
