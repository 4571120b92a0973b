#pragma once

#include "detectors/torch.h"

namespace stepbench {

// LibTorch's last bits depend on how many threads it uses, and each thread has its own setting.
// Call this before using it on a thread, and spread work in shards of a fixed size instead.
void KeepTorchOnThisThread();

// What `TorchCalls` points to.
std::vector<Logits> ClassifyPatches(const Weights& weights, std::span<const cv::Mat> patches);
Gradient LossGradient(const Weights& weights, std::span<const LabelledPatch> batch);
cv::Mat1b SegmentGround(const MaskWeights& weights, const cv::Mat3b& bgr, cv::Size size);
MaskWeights TrainMaskNetwork(const std::function<MaskExample(Random)>& draw,
                             const MaskTraining& training, Random random,
                             const std::function<void(double)>& progress);

}  // namespace stepbench
