#include "bench/cli/program.h"

#include <cstdlib>
#include <iostream>

#include <hwy/targets.h>
#include <malloc.h>
#include <unistd.h>

#include "bench/cli/command_line.h"

namespace stepbench {

int Main(int argc, char** argv) {
  // Each frame needs several large images. By default glibc returns them to the kernel at once, and
  // then pays to have their pages zeroed again for the next frame.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  if (std::getenv("STEPBENCH_AVX2") != nullptr) {
    hwy::DisableTargets(HWY_AVX2 - 1);  // Wider instruction sets have lower bits.
  }
  return RunCommandLine({argv + 1, argv + argc},
                        {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}

}  // namespace stepbench
