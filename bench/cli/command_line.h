#pragma once

#include <string>
#include <vector>

#include "bench/cli/terminal.h"

namespace stepbench {

// The whole program: takes the arguments after its name, and returns its exit status.
[[nodiscard]] int RunCommandLine(std::vector<std::string> arguments, const Console& console);

}  // namespace stepbench
