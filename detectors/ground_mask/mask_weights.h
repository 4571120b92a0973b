#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/random.h"

namespace stepbench {

// A 3x3 convolution, padded with zeros.
struct MaskLayer {
  int inputs = 0;
  int outputs = 0;
  int stride = 1;
  int dilation = 1;
};

// A small U-Net. Four layers halve the image, three take in all of it, and three double it again.
inline constexpr std::array<MaskLayer, 10> kMaskLayers = {{{3, 16, 2},
                                                           {16, 24, 2},
                                                           {24, 32, 2},
                                                           {32, 32, 2},
                                                           {32, 32},
                                                           {32, 32, 1, 2},
                                                           {32, 32},
                                                           {32, 24},
                                                           {24, 16},
                                                           {16, 1}}};

struct MaskWeights {
  // The kernel, indexed [output][input][row][column], and the bias of each layer in turn.
  std::array<std::vector<float>, 2 * kMaskLayers.size()> arrays;
  std::string recipe;  // The text that remakes them.

  // Untrained: Gaussian kernels and zero biases.
  [[nodiscard]] static MaskWeights Initial(Random random);

  // The bytes of a weights file, which are the same on every platform.
  [[nodiscard]] std::string Save() const;

  // Throws an InputError that names `origin` if the bytes are not a whole weights file.
  [[nodiscard]] static MaskWeights Parse(std::string_view bytes, std::string_view origin);

  bool operator==(const MaskWeights&) const = default;
};

}  // namespace stepbench
