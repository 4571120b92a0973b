#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.h"

namespace stepbench {

// What lies at the centre of a patch, in the order of the network's outputs.
enum class PatchClass : std::uint8_t { kOcclusion, kStep, kPlane };
inline constexpr int kPatchClasses = 3;

// One number for each class, before the softmax.
using Logits = std::array<float, kPatchClasses>;

[[nodiscard]] PatchClass LikeliestClass(const Logits& logits);
[[nodiscard]] float StepProbability(const Logits& logits);
[[nodiscard]] double CrossEntropy(const Logits& logits, PatchClass label);

// What a network sees, in the order of its channels.
struct InputPlanes {
  bool rgb = false;
  bool grey = false;
  bool depth = false;
  bool normals = true;
  bool ransac = false;  // Normals are fitted as in the paper, not by least squares.

  [[nodiscard]] int Count() const { return 3 * rgb + grey + depth + 3 * normals; }
  [[nodiscard]] bool NeedColour() const { return rgb || grey; }

  // Such as "grey + normals".
  [[nodiscard]] std::string Text() const;

  bool operator==(const InputPlanes&) const = default;
};

struct LayerShape {
  int outputs = 0;
  int inputs = 0;
  int kernel_px = 0;
  int padding_px = 0;

  [[nodiscard]] int FanIn() const { return inputs * kernel_px * kernel_px; }
};

// Three convolutions, each followed by ReLU and 2x2 max pooling, and then a linear layer.
struct Architecture {
  InputPlanes inputs;
  int patch_px = 32;  // 32 or 64.
  // The paper's three zero-padded 5x5 kernels, in place of unpadded ones of 5, 5 and 4. The zeros
  // differ from patch to patch, so a padded network cannot be run densely.
  bool padded = false;

  // Column 1 to 10 of the paper's Table 1.
  [[nodiscard]] static Architecture OfVariant(int variant);

  // The linear layer is written as a convolution whose kernel covers all of its input.
  [[nodiscard]] std::array<LayerShape, 4> Layers() const;

  // A patch's verdict belongs to this row and column of it: the top left of its central 2x2.
  [[nodiscard]] int Centre() const { return patch_px / 2 - 1; }

  bool operator==(const Architecture&) const = default;
};

struct LayerWeights {
  std::vector<float> kernel;  // Indexed [output][input][row][column].
  std::vector<float> bias;

  bool operator==(const LayerWeights&) const = default;
};

enum class Initialisation : std::uint8_t { kHe, kPaper };

struct Weights {
  Architecture architecture;
  std::array<LayerWeights, 4> layers;
  std::string recipe;  // The text that remakes them.

  // Untrained: Gaussian kernels and zero biases.
  [[nodiscard]] static Weights Initial(const Architecture& architecture, Random random,
                                       Initialisation initialisation = Initialisation::kHe);

  // The bytes of a weights file, which are the same on every platform.
  [[nodiscard]] std::string Save() const;

  // Throws an InputError that names `origin` if the bytes are not a whole weights file.
  [[nodiscard]] static Weights Parse(std::string_view bytes, std::string_view origin);

  bool operator==(const Weights&) const = default;
};

}  // namespace stepbench
