#include <benchmark/benchmark.h>
#include <malloc.h>

#include "core/os/parallel.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  // As the program does, keep freed images for the next frame.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  stepbench::WithThreads(0, [] { benchmark::RunSpecifiedBenchmarks(); });
}
