// The most multiply-adds a second that the processor can do: the limit for the CNN.

#include <vector>

#include <benchmark/benchmark.h>

#include "core/os/parallel.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/micro/peak_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Returns how many it did. There are enough chains to keep every unit busy.
double MultiplyAndAdd(float factor) {
  constexpr int kChains = 12;
  constexpr int kRounds = 1'000'000;
  const hn::CappedTag<float, 16> d;
  const auto step = hn::Set(d, factor);
  hn::Vec<decltype(d)> sums[kChains];
  for (int chain = 0; chain < kChains; ++chain) {
    sums[chain] = hn::Set(d, static_cast<float>(chain));
  }
  for (int round = 0; round < kRounds; ++round) {
#pragma GCC unroll 12
    for (auto& sum : sums) {
      sum = hn::MulAdd(sum, step, step);
    }
  }
  for (const auto& sum : sums) {
    benchmark::DoNotOptimize(hn::GetLane(sum));
  }
  return 1.0 * kRounds * kChains * hn::Lanes(d);
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(MultiplyAndAdd);

namespace {

void ProcessorPeak(benchmark::State& state) {
  std::vector<double> done(ThreadCount());
  while (state.KeepRunning()) {
    ParallelFor(ThreadCount(),
                [&](int task) { done[task] += HWY_DYNAMIC_DISPATCH(MultiplyAndAdd)(0.5F); });
  }
  state.counters["multiply_adds"] = {done[0] * ThreadCount(), benchmark::Counter::kIsRate};
}
BENCHMARK(ProcessorPeak)->UseRealTime();

}  // namespace
}  // namespace stepbench
#endif
