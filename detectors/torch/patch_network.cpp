#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/tensor.h>

#include "core/os/parallel.h"
#include "detectors/torch/backward.h"
#include "detectors/torch/module.h"

namespace stepbench {
namespace {

constexpr std::size_t kShardPatches = 25;

std::size_t ShardCount(std::size_t patches) {
  return (patches + kShardPatches - 1) / kShardPatches;
}

// Calls `work(shard, first, count)` for runs of patches whose features fit in the cache.
template <typename Work>
void ForEachRun(const Architecture& architecture, std::size_t patches, const Work& work) {
  const std::size_t run = architecture.patch_px == 32 ? kShardPatches : 5;
  ParallelFor(static_cast<int>(ShardCount(patches)), [&](std::size_t shard) {
    KeepTorchOnThisThread();
    const std::size_t end = std::min(patches, (shard + 1) * kShardPatches);
    for (std::size_t first = shard * kShardPatches; first < end; first += run) {
      work(shard, first, std::min(run, end - first));
    }
  });
}

// Channels come last in memory, as in OpenCV. It is also oneDNN's faster layout.
struct LayerTensors {
  LayerShape shape;
  at::Tensor kernel;
  at::Tensor bias;
};

std::array<LayerTensors, 4> TensorsOf(const Weights& weights) {
  std::array<LayerTensors, 4> layers;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const LayerShape shape = weights.architecture.Layers()[i];
    layers[i] = {shape,
                 at::tensor(at::ArrayRef(weights.layers[i].kernel))
                     .view({shape.outputs, shape.inputs, shape.kernel_px, shape.kernel_px})
                     .contiguous(at::MemoryFormat::ChannelsLast),
                 at::tensor(at::ArrayRef(weights.layers[i].bias))};
  }
  return layers;
}

cv::Mat WithoutPadding(const cv::Mat& image, int padding_px) {
  const int side = image.rows - 2 * padding_px;
  return image({padding_px, padding_px, side, side});
}

// ReLU and 2x2 max pooling.
void PoolInto(const cv::Mat& convolved, cv::Mat pooled) {
  const int channels = pooled.channels();
  for (int row = 0; row < pooled.rows; ++row) {
    for (int col = 0; col < pooled.cols; ++col) {
      const auto* upper = convolved.ptr<float>(2 * row, 2 * col);
      const auto* lower = convolved.ptr<float>(2 * row + 1, 2 * col);
      auto* out = pooled.ptr<float>(row, col);
      for (int i = 0; i < channels; ++i) {
        out[i] = std::max(std::max(std::max(upper[i], upper[i + channels]),
                                   std::max(lower[i], lower[i + channels])),
                          0.0F);
      }
    }
  }
}

// Every layer's features for some patches.
class ForwardPass {
 public:
  ForwardPass(const std::array<LayerTensors, 4>& layers, std::span<const cv::Mat> patches) {
    const int count = static_cast<int>(patches.size());
    for (int i = 0; i < 4; ++i) {
      const auto& [shape, kernel, bias] = layers[i];
      const int side = (i == 0 ? patches[0].rows : Convolved(i - 1, 0).rows / 2) +  //
                       2 * shape.padding_px;
      // One more row is the slack that the backward pass may read.
      inputs_[i] = cv::Mat::zeros(count * side + 1, side, CV_32FC(shape.inputs));
      for (int patch = 0; patch < count; ++patch) {
        const cv::Mat slot = WithoutPadding(Input(i, patch), shape.padding_px);
        if (i == 0) {
          CV_Assert(patches[patch].size() == slot.size() && patches[patch].type() == slot.type());
          patches[patch].copyTo(slot);
        } else {
          PoolInto(Convolved(i - 1, patch), slot);
        }
      }
      const at::Tensor input = at::from_blob(inputs_[i].data, {count, side, side, shape.inputs});
      convolved_[i] =
          at::conv2d(input.permute({0, 3, 1, 2}), kernel, bias).permute({0, 2, 3, 1}).contiguous();
    }
  }

  [[nodiscard]] cv::Mat Input(int layer, int patch) const {
    const int side = inputs_[layer].cols;
    return inputs_[layer].rowRange(patch * side, (patch + 1) * side);
  }

  [[nodiscard]] cv::Mat Convolved(int layer, int patch) const {
    const at::Tensor& all = convolved_[layer];
    const auto side = static_cast<int>(all.size(1));
    return {side, side, CV_32FC(static_cast<int>(all.size(3))),
            all.data_ptr<float>() + patch * (all.numel() / all.size(0))};
  }

  [[nodiscard]] Logits LogitsOf(int patch) const {
    return std::to_array(Convolved(3, patch).at<cv::Vec3f>(0).val);
  }

 private:
  std::array<cv::Mat, 4> inputs_;
  std::array<at::Tensor, 4> convolved_;
};

// Over a shard's patches. Kernels are laid out as `AddLayerDerivatives` wants them.
struct GradientSums {
  double loss = 0;
  std::array<cv::Mat1f, 4> by_kernel;
  std::array<cv::Mat1f, 4> by_bias;

  explicit GradientSums(const Architecture& architecture) {
    for (int i = 0; const LayerShape& shape : architecture.Layers()) {
      by_kernel[i] = cv::Mat1f::zeros(
          shape.outputs * shape.kernel_px,
          cv::divUp(shape.kernel_px * shape.inputs, kVectorFloats) * kVectorFloats);
      by_bias[i++] = cv::Mat1f::zeros(1, shape.outputs);
    }
  }
};

void AddPatchGradient(const std::array<LayerTensors, 4>& layers, const ForwardPass& pass, int patch,
                      PatchClass label, GradientSums& sums) {
  // Such a patch would add only rounding error, at full cost.
  constexpr double kNegligibleLoss = 1e-6;
  const Logits logits = pass.LogitsOf(patch);
  const double loss = CrossEntropy(logits, label);
  sums.loss += loss;
  if (loss < kNegligibleLoss) {
    return;
  }
  cv::Mat by_output(1, 1, CV_32FC3);
  for (int i = 0; i < kPatchClasses; ++i) {
    const auto kind = static_cast<PatchClass>(i);
    by_output.ptr<float>()[i] = std::exp(-CrossEntropy(logits, kind)) - (kind == label ? 1 : 0);
  }
  for (int i = 3; i >= 0; --i) {
    const LayerShape& shape = layers[i].shape;
    const cv::Mat input = pass.Input(i, patch);
    const cv::Mat1f kernel(shape.outputs * shape.kernel_px, shape.kernel_px * shape.inputs,
                           layers[i].kernel.data_ptr<float>());
    cv::Mat by_input = i > 0 ? cv::Mat(cv::Mat::zeros(input.size(), input.type())) : cv::Mat();
    AddLayerDerivatives(shape, kernel, {input, pass.Convolved(i, patch)}, by_output,
                        sums.by_kernel[i], sums.by_bias[i][0], by_input);
    by_output = i > 0 ? WithoutPadding(by_input, shape.padding_px) : cv::Mat();
  }
}

// Back in the order of `LayerWeights`.
std::vector<float> ChannelsFirst(const LayerShape& shape, const cv::Mat1f& rows) {
  std::vector<float> kernel;
  for (int output = 0; output < shape.outputs; ++output) {
    for (int input = 0; input < shape.inputs; ++input) {
      for (int row = 0; row < shape.kernel_px; ++row) {
        for (int col = 0; col < shape.kernel_px; ++col) {
          kernel.push_back(rows(output * shape.kernel_px + row, col * shape.inputs + input));
        }
      }
    }
  }
  return kernel;
}

}  // namespace

std::vector<Logits> ClassifyPatches(const Weights& weights, std::span<const cv::Mat> patches) {
  const std::array<LayerTensors, 4> layers = TensorsOf(weights);
  std::vector<Logits> logits(patches.size());
  ForEachRun(weights.architecture, patches.size(), [&](std::size_t, std::size_t first, int count) {
    const ForwardPass pass(layers, patches.subspan(first, count));
    for (int patch = 0; patch < count; ++patch) {
      logits[first + patch] = pass.LogitsOf(patch);
    }
  });
  return logits;
}

Gradient LossGradient(const Weights& weights, std::span<const LabelledPatch> batch) {
  CV_Assert(!batch.empty());
  const std::array<LayerTensors, 4> layers = TensorsOf(weights);
  std::vector<cv::Mat> pixels(batch.size());
  std::ranges::transform(batch, pixels.begin(), &LabelledPatch::pixels);
  std::vector<GradientSums> shards;
  std::generate_n(std::back_inserter(shards), ShardCount(batch.size()),
                  [&] { return GradientSums(weights.architecture); });
  ForEachRun(weights.architecture, batch.size(),
             [&](std::size_t shard, std::size_t first, int count) {
               const ForwardPass pass(layers, std::span(pixels).subspan(first, count));
               for (int patch = 0; patch < count; ++patch) {
                 AddPatchGradient(layers, pass, patch, batch[first + patch].label, shards[shard]);
               }
             });

  GradientSums mean(weights.architecture);
  const double share = 1.0 / batch.size();
  for (const GradientSums& shard : shards) {
    mean.loss += share * shard.loss;
    for (int i = 0; i < 4; ++i) {
      cv::scaleAdd(shard.by_kernel[i], share, mean.by_kernel[i], mean.by_kernel[i]);
      cv::scaleAdd(shard.by_bias[i], share, mean.by_bias[i], mean.by_bias[i]);
    }
  }
  Gradient gradient{.loss = mean.loss};
  for (int i = 0; i < 4; ++i) {
    gradient.layers[i] = {.kernel = ChannelsFirst(layers[i].shape, mean.by_kernel[i]),
                          .bias = {mean.by_bias[i].begin(), mean.by_bias[i].end()}};
  }
  return gradient;
}

}  // namespace stepbench
