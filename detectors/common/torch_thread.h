#pragma once

namespace stepbench {

// LibTorch's last bits depend on how many threads it uses, and each thread has its own setting.
// Call this before using it on a thread, and spread work in shards of a fixed size instead.
void KeepTorchOnThisThread();

}  // namespace stepbench
