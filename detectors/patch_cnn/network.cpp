#include "detectors/patch_cnn/network.h"

#include <mutex>

#include <ATen/Parallel.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/tensor.h>
#include <tbb/parallel_for.h>
#include <torch/csrc/autograd/autograd.h>

namespace stepbench {
namespace {

// LibTorch's last bits depend on how many threads it uses. So it gets one, and batches are cut into
// shards of a fixed size, which run side by side.
constexpr std::size_t kShardPatches = 25;

std::size_t ShardCount(std::size_t patches) {
  return (patches + kShardPatches - 1) / kShardPatches;
}

template <typename Patch, typename Work>
void ForEachShard(std::span<const Patch> patches, const Work& work) {
  static std::once_flag once;
  std::call_once(once, [] { at::set_num_threads(1); });
  tbb::parallel_for(std::size_t{0}, ShardCount(patches.size()), [&](std::size_t shard) {
    at::init_num_threads();  // The setting holds for one thread, until others adopt it.
    const std::span<const Patch> rest = patches.subspan(shard * kShardPatches);
    work(shard, rest.first(std::min(kShardPatches, rest.size())));
  });
}

// The kernel and the bias of each layer in turn.
std::vector<at::Tensor> ParameterTensors(const Weights& weights, bool trainable) {
  std::vector<at::Tensor> parameters;
  for (std::size_t i = 0; i < weights.layers.size(); ++i) {
    const LayerShape shape = weights.architecture.Layers()[i];
    parameters.push_back(at::tensor(at::ArrayRef(weights.layers[i].kernel))
                             .view({shape.outputs, shape.inputs, shape.kernel_px, shape.kernel_px})
                             .contiguous(at::MemoryFormat::ChannelsLast));
    parameters.push_back(at::tensor(at::ArrayRef(weights.layers[i].bias)));
  }
  for (const at::Tensor& parameter : parameters) {
    parameter.set_requires_grad(trainable);
  }
  return parameters;
}

// Channels come last in memory, as in OpenCV. It is also oneDNN's faster layout.
at::Tensor BatchTensor(const Architecture& architecture, std::span<const cv::Mat> patches) {
  const int side = architecture.patch_px;
  const at::Tensor batch = at::empty({std::ssize(patches), side, side, architecture.channels});
  for (int i = 0; i < std::ssize(patches); ++i) {
    cv::Mat slot(side, side, CV_32FC(architecture.channels), batch[i].data_ptr());
    CV_Assert(patches[i].size() == slot.size() && patches[i].type() == slot.type());
    patches[i].copyTo(slot);
  }
  return batch.permute({0, 3, 1, 2});
}

at::Tensor ForwardPass(const Architecture& architecture, const std::vector<at::Tensor>& parameters,
                       std::span<const cv::Mat> patches) {
  const auto convolve = [&](const at::Tensor& input, std::size_t layer) {
    return at::conv2d(input, parameters[2 * layer], parameters[2 * layer + 1], /*stride=*/1,
                      /*padding=*/architecture.Layers()[layer].padding_px);
  };
  at::Tensor features = BatchTensor(architecture, patches);
  for (std::size_t layer = 0; layer < 3; ++layer) {
    // ReLU commutes with the maximum, and has a quarter of the work after it.
    features = at::max_pool2d(convolve(features, layer), 2).relu();
  }
  return convolve(features, 3).flatten(1);
}

std::vector<float> TensorValues(const at::Tensor& tensor) {
  const at::Tensor flat = tensor.contiguous();
  return {flat.data_ptr<float>(), flat.data_ptr<float>() + flat.numel()};
}

}  // namespace

std::vector<Logits> ClassifyPatches(const Weights& weights, std::span<const cv::Mat> patches) {
  const std::vector<at::Tensor> parameters = ParameterTensors(weights, /*trainable=*/false);
  std::vector<Logits> logits(patches.size());
  ForEachShard(patches, [&](std::size_t shard, std::span<const cv::Mat> part) {
    at::from_blob(&logits[shard * kShardPatches], {std::ssize(part), kPatchClasses})
        .copy_(ForwardPass(weights.architecture, parameters, part));
  });
  return logits;
}

Gradient LossGradient(const Weights& weights, std::span<const LabelledPatch> batch) {
  CV_Assert(!batch.empty());
  std::vector<double> losses(ShardCount(batch.size()));
  std::vector<std::vector<at::Tensor>> derivatives(losses.size());
  const std::vector<at::Tensor> parameters = ParameterTensors(weights, /*trainable=*/true);
  ForEachShard(batch, [&](std::size_t shard, std::span<const LabelledPatch> part) {
    std::vector<cv::Mat> pixels;
    std::vector<std::int64_t> labels;
    for (const LabelledPatch& patch : part) {
      pixels.push_back(patch.pixels);
      labels.push_back(static_cast<std::int64_t>(patch.label));
    }
    const at::Tensor loss =
        at::cross_entropy_loss(ForwardPass(weights.architecture, parameters, pixels),
                               at::tensor(at::ArrayRef(labels)))
            .mul(static_cast<double>(part.size()) / batch.size());
    losses[shard] = loss.item<double>();
    derivatives[shard] = torch::autograd::grad({loss}, parameters);
  });

  const auto total = [&](std::size_t parameter) {
    at::Tensor sum = derivatives[0][parameter];
    for (std::size_t shard = 1; shard < derivatives.size(); ++shard) {
      sum = sum.add(derivatives[shard][parameter]);
    }
    return TensorValues(sum);
  };
  Gradient gradient{.loss = cv::sum(losses)[0]};
  for (std::size_t i = 0; i < gradient.layers.size(); ++i) {
    gradient.layers[i] = {.kernel = total(2 * i), .bias = total(2 * i + 1)};
  }
  return gradient;
}

}  // namespace stepbench
