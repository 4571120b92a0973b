#pragma once

#include "bench/floors/recorded_floor.h"

namespace stepbench {

// Refuses a recording that surely has a step in its range, where every mark would count as false.
void RefuseRealSteps(const RecordedFloor& floor);

}  // namespace stepbench
