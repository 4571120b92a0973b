#pragma once

#include <string_view>
#include <vector>

#include "scenes/ground.h"

namespace stepbench {

// Things on the way to the hazard that look like a step and are not. Controls have them too.
[[nodiscard]] std::vector<std::string_view> DistractorNames();

// Lays the ground from the near bound to `end_m`, with the distractor that the options ask for.
// Call it before anything else is added, because some distractors reshape the terrain.
[[nodiscard]] GroundProfile LayApproach(Site& site, const Material& floor, double end_m = 0,
                                        const GroundShape& shape = {});

// Lays the ground as far as the origin, with a distractor every `spacing_m` and the far floor from
// half way.
[[nodiscard]] GroundProfile LayDrive(Site& site, const Floors& floors, double spacing_m);

}  // namespace stepbench
