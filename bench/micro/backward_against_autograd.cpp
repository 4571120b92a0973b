#include <ATen/TensorOperators.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <benchmark/benchmark.h>

#include "bench/micro/side_by_side.h"
#include "core/os/parallel.h"
#include "detectors/torch.h"

namespace stepbench {
namespace {

// The derivative by the first kernel. Every patch has the first label.
at::Tensor ByAutograd(const Weights& weights, const at::Tensor& patches, int shard) {
  const std::array<LayerShape, 4> shapes = weights.architecture.Layers();
  std::array<at::Tensor, 4> kernels;
  std::array<at::Tensor, 4> biases;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const LayerShape& shape = shapes[i];
    kernels[i] = at::tensor(at::ArrayRef(weights.layers[i].kernel))
                     .view({shape.outputs, shape.inputs, shape.kernel_px, shape.kernel_px})
                     .contiguous(at::MemoryFormat::ChannelsLast)
                     .set_requires_grad(true);
    biases[i] = at::tensor(at::ArrayRef(weights.layers[i].bias)).set_requires_grad(true);
  }
  for (at::Tensor features : patches.permute({0, 3, 1, 2}).split(shard)) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      features = at::conv2d(features, kernels[i], biases[i], 1, shapes[i].padding_px);
      features = i < 3 ? at::max_pool2d(features, 2).relu() : features.flatten(1);
    }
    (at::cross_entropy_loss(features, at::zeros({shard}, at::kLong)) * shard / patches.size(0))
        .backward();
  }
  return kernels[0].grad();
}

// A batch's gradient on one thread. The weights are untrained, so ours can skip no patch as learnt.
// Autograd has the best of three sizes of shard.
void BackwardAgainstAutograd(benchmark::State& state) {
  constexpr int kBatch = 100;
  const Weights weights =
      Weights::Initial(Architecture::OfVariant(static_cast<int>(state.range())), Random(1));
  const int side = weights.architecture.patch_px;
  const at::Tensor patches = at::randn({kBatch, side, side, 3});
  std::vector<LabelledPatch> batch(kBatch);
  for (int i = 0; i < kBatch; ++i) {
    batch[i] = {cv::Mat(side, side, CV_32FC3, patches[i].data_ptr()), PatchClass::kOcclusion};
  }
  while (state.KeepRunning()) {
    Gradient ours;
    at::Tensor theirs;
    std::vector<std::function<void()>> works = {
        [&] { ours = Torch().loss_gradient(weights, batch); }};
    for (const int shard : {5, 25, kBatch}) {
      works.emplace_back([&, shard] { theirs = ByAutograd(weights, patches, shard); });
    }
    std::vector<Timing> times;
    OnOneThread([&] { times = LeastTimes(5, works); });
    const double autograd_ms = std::min({times[1].wall_ms, times[2].wall_ms, times[3].wall_ms});
    const at::Tensor error = at::tensor(at::ArrayRef(ours.layers[0].kernel)) - theirs.flatten();
    Average(state, "ours_ms", times[0].wall_ms);
    Average(state, "autograd_ms", autograd_ms);
    Average(state, "ratio", autograd_ms / times[0].wall_ms);
    Average(state, "relative_difference", (error.norm() / theirs.norm()).item<double>());
  }
}
BENCHMARK(BackwardAgainstAutograd)->ArgName("variant")->Arg(5)->Arg(10)->Iterations(3);

}  // namespace
}  // namespace stepbench
