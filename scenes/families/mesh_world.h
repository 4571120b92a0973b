#pragma once

#include "scenes/import/model.h"
#include "scenes/site.h"

namespace stepbench {

// A raised slab on the ground of a user's model. Without a file, it only declares its options.
[[nodiscard]] SceneGenerator ConfigureMeshWorld(Options options, SiteOptions site,
                                                const ModelOptions& file);

}  // namespace stepbench
