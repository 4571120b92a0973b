#include <benchmark/benchmark.h>

#include "core/parallel.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  stepbench::WithThreads(0, [] { benchmark::RunSpecifiedBenchmarks(); });
}
