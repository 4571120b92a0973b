// Only the operators: clang cannot parse the headers of LibTorch 1.13's modules as C++20.
#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/os/parallel.h"
#include "core/units.h"
#include "detectors/common/adam.h"
#include "detectors/torch/module.h"

namespace stepbench {
namespace {

using Tensors = std::vector<at::Tensor>;

constexpr int kMaskOutputPx = kMaskInputPx / 2;
constexpr int kShardImages = 4;

Tensors MaskTensors(const MaskWeights& weights) {
  Tensors tensors;
  for (std::size_t i = 0; i < kMaskLayers.size(); ++i) {
    tensors.push_back(at::tensor(at::ArrayRef(weights.arrays[2 * i]))
                          .view({kMaskLayers[i].outputs, kMaskLayers[i].inputs, 3, 3})
                          .contiguous(at::MemoryFormat::ChannelsLast));
    tensors.push_back(at::tensor(at::ArrayRef(weights.arrays[2 * i + 1])));
  }
  return tensors;
}

// Shape (1, channels, side, side), from 0 to 1.
at::Tensor SquareTensor(const cv::Mat& image, int side_px) {
  // Averaging over a whole factor is several times faster than over any other.
  const int factor = std::clamp(std::min(image.cols, image.rows) / side_px, 1, 4);
  cv::Mat square;
  cv::resize(image, square, cv::Size(side_px, side_px) * factor);
  cv::resize(square, square, {side_px, side_px}, 0, 0, cv::INTER_AREA);
  const at::Tensor tensor = at::empty({1, side_px, side_px, image.channels()});
  cv::Mat values(square.size(), CV_32FC(image.channels()), tensor.data_ptr());
  square.convertTo(values, CV_32F, 1.0 / 255);
  return tensor.permute({0, 3, 1, 2});
}

// Without the image's mean colour and contrast, which follow the camera more than the scene.
at::Tensor StandardImage(const cv::Mat3b& bgr) {
  const at::Tensor image = SquareTensor(bgr, kMaskInputPx).contiguous();
  const at::Tensor centred = image - image.mean({2, 3}, /*keepdim=*/true);
  return centred / (centred.square().mean().sqrt() + 0.02);
}

at::Tensor GroundLogits(const Tensors& parameters, const at::Tensor& images) {
  const auto convolve = [&](std::size_t i, const at::Tensor& input) {
    const MaskLayer& layer = kMaskLayers[i];
    return at::conv2d(input, parameters[2 * i], parameters[2 * i + 1], layer.stride,
                      /*padding=*/layer.dilation, layer.dilation);
  };
  const auto join = [](const at::Tensor& coarse, const at::Tensor& fine) {
    return at::upsample_nearest2d(coarse, {fine.size(2), fine.size(3)}) + fine;
  };
  const at::Tensor half = convolve(0, images.contiguous(at::MemoryFormat::ChannelsLast)).relu();
  const at::Tensor quarter = convolve(1, half).relu();
  const at::Tensor eighth = convolve(2, quarter).relu();
  at::Tensor features = convolve(3, eighth).relu();
  for (const std::size_t layer : {4, 5, 6}) {
    features = features + convolve(layer, features).relu();
  }
  features = convolve(7, join(features, eighth)).relu();
  features = convolve(8, join(features, quarter)).relu();
  return convolve(9, join(features, half));
}

struct MaskGradient {
  double loss = 0;
  Tensors derivatives;
};

// Of a batch's mean loss. Shards of a fixed size run side by side, and are summed in order.
MaskGradient DifferentiateBatch(const MaskWeights& weights,
                                const std::function<MaskExample(Random)>& draw, int batch,
                                Random random) {
  const int shards = cv::divUp(batch, kShardImages);
  std::vector<MaskGradient> parts(shards);
  ParallelFor(shards, [&](int shard) {
    KeepTorchOnThisThread();
    const Tensors parameters = MaskTensors(weights);
    for (const at::Tensor& parameter : parameters) {
      parameter.set_requires_grad(true);
    }
    Tensors images;
    Tensors truths;
    for (int i = shard * kShardImages; i < std::min(batch, (shard + 1) * kShardImages); ++i) {
      const MaskExample example = draw(random.Fork(i));
      images.push_back(StandardImage(example.bgr));
      truths.push_back(SquareTensor(example.ground, kMaskOutputPx));
    }
    const at::Tensor logits = GroundLogits(parameters, at::cat(images));
    const at::Tensor loss = at::binary_cross_entropy_with_logits(logits, at::cat(truths)) *
                            (static_cast<double>(images.size()) / batch);
    loss.backward();
    parts[shard].loss = loss.item<double>();
    std::ranges::transform(parameters, std::back_inserter(parts[shard].derivatives),
                           [](const at::Tensor& parameter) { return parameter.grad(); });
  });
  MaskGradient sum = parts[0];
  for (int shard = 1; shard < shards; ++shard) {
    sum.loss += parts[shard].loss;
    for (std::size_t i = 0; i < sum.derivatives.size(); ++i) {
      sum.derivatives[i] += parts[shard].derivatives[i];
    }
  }
  return sum;
}

}  // namespace

cv::Mat1b SegmentGround(const MaskWeights& weights, const cv::Mat3b& bgr, cv::Size size) {
  KeepTorchOnThisThread();
  const at::Tensor logits = GroundLogits(MaskTensors(weights), StandardImage(bgr)).contiguous();
  cv::Mat1f scaled;
  cv::resize(cv::Mat1f(kMaskOutputPx, kMaskOutputPx, logits.data_ptr<float>()), scaled, size);
  return scaled > 0;
}

MaskWeights TrainMaskNetwork(const std::function<MaskExample(Random)>& draw,
                             const MaskTraining& training, Random random,
                             const std::function<void(double)>& progress) {
  KeepTorchOnThisThread();
  MaskWeights weights = MaskWeights::Initial(random.Fork("weights"));
  std::vector<Adam> optimisers(weights.arrays.size());
  for (int update = 0; update < training.updates; ++update) {
    const auto [loss, derivatives] =
        DifferentiateBatch(weights, draw, training.batch, random.Fork("batches").Fork(update));
    if (!std::isfinite(loss)) {
      throw InputError("training diverged in update {}. Lower learning_rate from {}.", update + 1,
                       training.learning_rate);
    }
    const double done = (update + 0.5) / training.updates;
    const double rate =
        training.learning_rate * std::min(20 * done, (1 + std::cos(kPi * done)) / 2);
    for (std::size_t i = 0; i < optimisers.size(); ++i) {
      const at::Tensor flat = derivatives[i].contiguous();
      const float* first = flat.data_ptr<float>();
      optimisers[i].Update(weights.arrays[i], {first, first + flat.numel()}, rate,
                           /*weight_decay=*/0);
    }
    if (progress) {
      progress(loss);
    }
  }
  return weights;
}

}  // namespace stepbench
