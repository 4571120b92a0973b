#include "bench/cli/commands.h"

namespace stepbench {

ExitStatus BaselineCommand(const Arguments&, const Console&) { return kIncomplete; }

}  // namespace stepbench
