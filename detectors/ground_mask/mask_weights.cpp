#include "detectors/ground_mask/mask_weights.h"

#include <algorithm>
#include <cmath>

#include "core/io/json.h"

namespace stepbench {
namespace {

constexpr int kMaskWeightsFormat = 1;

[[noreturn]] void RefuseMaskWeights(std::string_view origin, std::string_view problem) {
  throw InputError(
      "{} is damaged or not the weights of a ground mask: {}. Make it again with `stepbench train "
      "ground-mask`.",
      origin, problem);
}

std::size_t MaskArraySize(std::size_t array) {
  const MaskLayer& layer = kMaskLayers[array / 2];
  return array % 2 == 0 ? layer.outputs * layer.inputs * 9 : layer.outputs;
}

}  // namespace

MaskWeights MaskWeights::Initial(Random random) {
  MaskWeights weights;
  for (std::size_t i = 0; i < weights.arrays.size(); ++i) {
    // Half of He's variance, because the skip connections add to it.
    const double stddev = i % 2 == 0 ? std::sqrt(1.0 / (9 * kMaskLayers[i / 2].inputs)) : 0;
    weights.arrays[i].resize(MaskArraySize(i));
    std::ranges::generate(weights.arrays[i], [&] { return stddev * random.Normal(); });
  }
  return weights;
}

std::string MaskWeights::Save() const {
  std::string bytes;
  Json::to_cbor({{"format", kMaskWeightsFormat}, {"recipe", recipe}, {"arrays", arrays}}, bytes);
  return bytes;
}

MaskWeights MaskWeights::Parse(std::string_view bytes, std::string_view origin) {
  MaskWeights weights;
  try {
    const Json json = ParseCbor(bytes);
    CheckFormat(json, kMaskWeightsFormat, origin);
    json.at("recipe").get_to(weights.recipe);
    json.at("arrays").get_to(weights.arrays);
  } catch (const Json::exception& error) {
    RefuseMaskWeights(origin, error.what());
  }
  for (std::size_t i = 0; i < weights.arrays.size(); ++i) {
    if (weights.arrays[i].size() != MaskArraySize(i) ||
        !std::ranges::all_of(weights.arrays[i], [](float value) { return std::isfinite(value); })) {
      RefuseMaskWeights(origin,
                        fmt::format("array {} must hold {} finite numbers", i, MaskArraySize(i)));
    }
  }
  return weights;
}

}  // namespace stepbench
