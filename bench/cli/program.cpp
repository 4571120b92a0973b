#include "bench/cli/program.h"

#include <csignal>
#include <cstdlib>
#include <iostream>

#include <hwy/targets.h>
#include <malloc.h>
#include <unistd.h>

#include "bench/cli/command_line.h"

namespace stepbench {

namespace {

// Files are written whole, and guards clear away children and temporary folders, so ending at once
// is safe. The first process of a container is spared a signal's default action, and must exit.
void EndBySignal(int number) {
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  std::_Exit(128 + number);
}

void HandleSignals() {
  std::signal(SIGINT, EndBySignal);
  std::signal(SIGTERM, EndBySignal);
  std::signal(SIGXFSZ, [](int) {});  // The write then fails, as it does on a full disk.
}

}  // namespace

int Main(int argc, char** argv) {
  // Each frame needs several large images. By default glibc returns them to the kernel at once, and
  // then pays to have their pages zeroed again for the next frame.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  if (std::getenv("STEPBENCH_AVX2") != nullptr) {
    hwy::DisableTargets(HWY_AVX2 - 1);  // Wider instruction sets have lower bits.
  }
  HandleSignals();
  return RunCommandLine({argv + 1, argv + argc},
                        {std::cout, std::cerr, isatty(STDERR_FILENO) != 0});
}

}  // namespace stepbench
