#include "detectors/torch.h"

#include "core/error.h"
#include "core/os/module.h"

namespace stepbench {

std::vector<Resource> TorchModule();  // Defined by stepbench_embed.

bool HasTorch() { return !TorchModule().empty(); }

const TorchCalls& Torch() {
  if (!HasTorch()) {
    throw InputError(
        "training and mask = \"network\" need LibTorch, which this build leaves out. Build without "
        "STEPBENCH_DETECTORS_ONLY.");
  }
  static const void* const calls = LoadModule(TorchModule().front(), "kStepbenchTorchCalls");
  return *static_cast<const TorchCalls*>(calls);
}

}  // namespace stepbench
