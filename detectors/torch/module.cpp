#include "detectors/torch/module.h"

#include <mutex>

#include <ATen/Parallel.h>

namespace stepbench {

void KeepTorchOnThisThread() {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
  at::init_num_threads();
}

extern "C" const TorchCalls kStepbenchTorchCalls = {ClassifyPatches, LossGradient, SegmentGround,
                                                    TrainMaskNetwork};

}  // namespace stepbench
