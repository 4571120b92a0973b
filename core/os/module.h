#pragma once

#include "core/resource.h"

namespace stepbench {

// Loads a module that `stepbench_embed_module` compiled in, and returns the address of a symbol.
// A library that is slow to load hides behind one, so that only the work that needs it waits for
// it, and the program is still one file. Call it once for each module.
[[nodiscard]] const void* LoadModule(const Resource& module, const char* symbol);

}  // namespace stepbench
