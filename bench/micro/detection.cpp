#include <benchmark/benchmark.h>

#include "bench/micro/side_by_side.h"
#include "core/os/parallel.h"
#include "detectors/patch_cnn/dense_network.h"
#include "detectors/patch_cnn/network_input.h"
#include "detectors/torch.h"

namespace stepbench {
namespace {

// Every pixel of a 720x960 frame, normals included, against the paper's padded network run on one
// patch at a time. That takes minutes, so it is timed on 2000 patches and scaled up.
void DenseAgainstPatchByPatch(benchmark::State& state) {
  constexpr int kBatch = 100;
  constexpr int kBatches = 20;
  const int side = static_cast<int>(state.range(0));
  const Frame frame = Simulation(WorldOf({"rig.preset=handheld"}), BenchmarkTrial(0))
                          .Read(0, {.depth = true}, false)
                          .frame;
  const cv::Rect image({}, frame.depth->camera.Size());
  const DenseNetwork dense(Weights::Initial({.patch_px = side}, Random(1)));
  const Weights padded = Weights::Initial({.patch_px = side, .padded = true}, Random(1));

  const cv::Mat input = NetworkInput(frame, image);
  const auto classify_batch = [&](int row) {
    std::vector<cv::Mat> patches;
    patches.reserve(kBatch);
    for (int col = 0; col < kBatch; ++col) {
      patches.push_back(input(cv::Rect(col, image.height / 2 + row, side, side)));
    }
    benchmark::DoNotOptimize(Torch().classify_patches(padded, patches));
  };
  ParallelFor(kBatches, classify_batch);

  double dense_s = 0;
  double patches_s = 0;
  while (state.KeepRunning()) {
    dense_s += Seconds([&] {
      benchmark::DoNotOptimize(
          dense.Classify(NetworkInput(frame, InputArea(dense.architecture(), image))));
    });
    patches_s += Seconds([&] { ParallelFor(kBatches, classify_batch); }) * image.area() /
                 (kBatch * kBatches);
  }
  state.counters["dense_ms"] = 1000 * dense_s / state.iterations();
  state.counters["patch_by_patch_s"] = patches_s / state.iterations();
  state.counters["ratio"] = patches_s / dense_s;
}
BENCHMARK(DenseAgainstPatchByPatch)->Arg(32)->Arg(64)->Iterations(5)->UseRealTime();

}  // namespace
}  // namespace stepbench
