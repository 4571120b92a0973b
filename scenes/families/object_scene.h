#pragma once

#include <functional>

#include "scenes/site.h"

namespace stepbench {

// A floor with one thing standing on it, and its surroundings. `add_object` is not called for a
// control. It adds the thing as a hazard labelled `kObstacle`, with its front at the site's x = 0
// and its middle near y = 0.
[[nodiscard]] Scene MakeObjectScene(const SiteOptions& options, const SceneRequest& request,
                                    const std::function<void(Site&)>& add_object);

}  // namespace stepbench
