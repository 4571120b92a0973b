#include "sim/renderer.h"

#include "sim/cycles/cycles_renderer.h"
#include "sim/embree/embree_renderer.h"

namespace stepbench {

RendererFactory ConfigureRenderer(Options options) {
  struct Engine {
    std::string_view name;
    RendererFactory (*configure)(Options options);
  };
  static constexpr std::array kEngines = {
      Engine{"embree", ConfigureEmbree},
      Engine{"cycles", ConfigureCycles},
  };
  return options.Entry("engine", "embree", kEngines, "What draws the frames").configure(options);
}

}  // namespace stepbench
