#include <algorithm>
#include <ctime>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "bench/micro/approach.h"
#include "core/os/parallel.h"
#include "detectors/flow_mrf/flow_mrf.h"
#include "detectors/ipm_mrf/ipm_mrf.h"

namespace stepbench {
namespace {

// This thread's processor time, which a busy machine does not swell as it does the wall clock's.
double ThreadTimeS() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// Adds the time of each scored frame, as the least of a few passes.
void TimeScoredFrames(Detector& detector, const Approach& approach, std::vector<double>& times_ms) {
  constexpr int kPasses = 2;
  std::vector<double> least_s(approach.frames.size(), std::numeric_limits<double>::infinity());
  for (int pass = 0; pass < kPasses; ++pass) {
    detector.StartSequence(approach.calibration, approach.zone);
    for (std::size_t i = 0; i < least_s.size(); ++i) {
      const double start_s = ThreadTimeS();
      benchmark::DoNotOptimize(detector.Detect(approach.frames[i], {}));
      least_s[i] = std::min(least_s[i], ThreadTimeS() - start_s);
    }
  }
  for (std::size_t i = 0; i < least_s.size(); ++i) {
    if (approach.scored[i]) {
      times_ms.push_back(1000 * least_s[i]);
    }
  }
}

// Returns the mean.
double ReportTimes(benchmark::State& state, const std::string& name, std::vector<double> times_ms) {
  std::ranges::sort(times_ms);
  const double mean_ms = std::reduce(times_ms.begin(), times_ms.end()) / std::ssize(times_ms);
  state.counters[name + "_mean_ms"] = mean_ms;
  state.counters[name + "_p95_ms"] = times_ms.at(times_ms.size() * 95 / 100);
  return mean_ms;
}

// Both detectors on one thread and the same frames. Each iteration is a trial, with the next of
// `values` for `key`.
void IpmAgainstFlow(benchmark::State& state, const std::string& world, const std::string& key,
                    const std::vector<std::string>& values) {
  const auto ipm = ConfigureIpmMrf(Options(Settings())).make();
  const auto flow = ConfigureFlowMrf(Options(Settings())).make();
  std::vector<double> ipm_ms;
  std::vector<double> flow_ms;
  for (int trial = 0; state.KeepRunning(); ++trial) {
    const Approach approach =
        RenderApproach({world, key + "=" + values[trial % values.size()]}, trial);
    OnOneThread([&] {
      TimeScoredFrames(*ipm, approach, ipm_ms);
      TimeScoredFrames(*flow, approach, flow_ms);
    });
  }
  state.counters["frames"] = static_cast<double>(ipm_ms.size());
  state.counters["ratio"] = ReportTimes(state, "flow", flow_ms) / ReportTimes(state, "ipm", ipm_ms);
}
BENCHMARK_CAPTURE(IpmAgainstFlow, obstacles, "scene.family=obstacle", "scene.obstacle",
                  {"wire", "fan", "speaker", "u-leg-chair", "four-leg-chair", "bed-cover",
                   "window-sill", "transformer", "toolbox", "garment"})
    ->Iterations(20);
BENCHMARK_CAPTURE(IpmAgainstFlow, steps, "rig.preset=robot", "scene.height_m",
                  {"0.02", "0.04", "0.06", "0.1", "0.2"})
    ->Iterations(15);

}  // namespace
}  // namespace stepbench
