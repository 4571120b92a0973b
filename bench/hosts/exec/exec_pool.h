#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/hosts/detector_pool.h"
#include "bench/hosts/exec/detector_process.h"

namespace stepbench {

// The processes of a user's own detector. None starts until it is needed. One that fails is killed,
// which costs the rest of its sequence, and the next sequence starts another.
[[nodiscard]] std::shared_ptr<DetectorPool> MakeExecPool(std::string name, ExecOptions exec,
                                                         std::vector<Declaration> options);

}  // namespace stepbench
