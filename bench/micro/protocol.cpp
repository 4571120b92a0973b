#include <benchmark/benchmark.h>

#include "bench/hosts/detector_pool.h"
#include "bench/micro/side_by_side.h"

namespace stepbench {
namespace {

// The round trip of a 320x240 frame with colour and depth, to a process that reads both images and
// writes an empty mask.
void ProtocolRoundTrip(benchmark::State& state) {
  const std::string entry = R"(idle=exec:python3 -c '
import json, sys
print(json.dumps({"task": "step-edge"}))
for line in sys.stdin:
    if frame := json.loads(line).get("frame"):
        for image in "rgb", "depth":
            open(frame[image], "rb").read()
        open(frame["mask"], "wb").write(b"P5 320 240 255\n" + bytes(320 * 240))
        print("{}")')";
  Settings settings;
  settings.Set({"detectors", {Value::List{{entry}}}});
  const auto pools = ConfigureDetectors(Options(settings));
  const auto predictor = pools.front()->Borrow();

  Simulation simulation(WorldOf({"rig.preset=robot"}), BenchmarkTrial(0));
  const Frame frame = simulation.Read(0, {.colour = true, .depth = true}, false).frame;
  predictor->Start(simulation.calibration(), simulation.zone());
  while (state.KeepRunning()) {
    if (const Prediction prediction = predictor->Predict(frame, 0, {});
        !prediction.failure.empty()) {
      state.SkipWithError(prediction.failure.c_str());
      return;
    }
  }
}
BENCHMARK(ProtocolRoundTrip)->Iterations(1000)->UseRealTime();

}  // namespace
}  // namespace stepbench
