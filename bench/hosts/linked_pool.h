#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/hosts/detector_pool.h"

namespace stepbench {

// The instances of a detector that is part of this program. Each is warmed up once, is timed on one
// thread, and gets pixels of its own. One that throws is replaced for the next sequence.
[[nodiscard]] std::shared_ptr<DetectorPool> MakeLinkedPool(std::string name,
                                                           DetectorFactory factory,
                                                           std::vector<Declaration> options);

}  // namespace stepbench
