#include "detectors/patch_cnn/weights.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/io/json.h"

namespace stepbench {
namespace {

constexpr int kWeightsFormat = 2;

using PlaneFlag = std::pair<std::string_view, bool InputPlanes::*>;
constexpr std::array kPlaneFlags = {
    PlaneFlag{"rgb", &InputPlanes::rgb}, PlaneFlag{"grey", &InputPlanes::grey},
    PlaneFlag{"depth", &InputPlanes::depth}, PlaneFlag{"normals", &InputPlanes::normals},
    PlaneFlag{"ransac", &InputPlanes::ransac}};

[[noreturn]] void RefuseWeights(std::string_view origin, std::string_view problem) {
  throw InputError("{} is damaged or not a weights file: {}. Make it again with `stepbench train`.",
                   origin, problem);
}

Weights WeightsFromJson(const Json& json) {
  Weights weights{.architecture = {.patch_px = json.at("patch_px"), .padded = json.at("padded")},
                  .recipe = json.at("recipe")};
  for (const auto& [name, flag] : kPlaneFlags) {
    weights.architecture.inputs.*flag = json.at("inputs").at(std::string(name));
  }
  for (std::size_t i = 0; i < weights.layers.size(); ++i) {
    json.at("layers").at(i).at("kernel").get_to(weights.layers[i].kernel);
    json.at("layers").at(i).at("bias").get_to(weights.layers[i].bias);
  }
  return weights;
}

void CheckWeights(const Weights& weights, std::string_view origin) {
  const auto [inputs, patch_px, padded] = weights.architecture;
  if (inputs.Count() == 0 || (patch_px != 32 && patch_px != 64)) {
    RefuseWeights(origin, fmt::format("it has {} channels and patches of {} px, but must have some "
                                      "channels and patches of 32 or 64 px",
                                      inputs.Count(), patch_px));
  }
  const auto holds = [](const std::vector<float>& values, int count) {
    return std::ssize(values) == count &&
           std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
  };
  for (std::size_t i = 0; i < weights.layers.size(); ++i) {
    const LayerShape shape = weights.architecture.Layers()[i];
    const int count = shape.outputs * shape.FanIn();
    if (!holds(weights.layers[i].kernel, count) || !holds(weights.layers[i].bias, shape.outputs)) {
      RefuseWeights(origin, fmt::format("layer {} must hold {} finite weights and {} finite biases",
                                        i + 1, count, shape.outputs));
    }
  }
}

}  // namespace

PatchClass LikeliestClass(const Logits& logits) {
  return static_cast<PatchClass>(std::ranges::max_element(logits) - logits.begin());
}

float StepProbability(const Logits& logits) {
  const auto [occlusion, step, plane] = logits;
  return 1 / (1 + std::exp(occlusion - step) + std::exp(plane - step));
}

double CrossEntropy(const Logits& logits, PatchClass label) {
  const double largest = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) {
    sum += std::exp(logit - largest);
  }
  return std::log(sum) + largest - logits[static_cast<int>(label)];
}

std::string InputPlanes::Text() const {
  std::string text;
  for (const auto& [name, flag] : std::span(kPlaneFlags).first(4)) {
    if (this->*flag) {
      text += fmt::format("{}{}", text.empty() ? "" : " + ", name);
    }
  }
  return text;
}

Architecture Architecture::OfVariant(int variant) {
  constexpr std::array<InputPlanes, 5> kInputs = {{{.rgb = true, .normals = false},
                                                   {.rgb = true, .depth = true, .normals = false},
                                                   {.grey = true, .normals = true},
                                                   {.grey = true, .depth = true, .normals = true},
                                                   {.normals = true}}};
  return {.inputs = kInputs.at((variant - 1) % 5), .patch_px = variant <= 5 ? 32 : 64};
}

std::array<LayerShape, 4> Architecture::Layers() const {
  const int padding_px = padded ? 2 : 0;
  std::array<LayerShape, 4> layers = {{{32, inputs.Count(), 5, padding_px},
                                       {32, 32, 5, padding_px},
                                       {64, 32, padded ? 5 : 4, padding_px}}};
  int side = patch_px;
  for (int i = 0; i < 3; ++i) {
    side = (side + 2 * padding_px - layers[i].kernel_px + 1) / 2;
  }
  layers[3] = {.outputs = kPatchClasses, .inputs = layers[2].outputs, .kernel_px = side};
  return layers;
}

Weights Weights::Initial(const Architecture& architecture, Random random,
                         Initialisation initialisation) {
  constexpr std::array kPaperStddev = {0.0001, 0.01, 0.01, 0.3};
  Weights weights{.architecture = architecture};
  for (std::size_t i = 0; i < weights.layers.size(); ++i) {
    const LayerShape shape = architecture.Layers()[i];
    const double stddev =
        initialisation == Initialisation::kPaper ? kPaperStddev[i] : std::sqrt(2.0 / shape.FanIn());
    LayerWeights& layer = weights.layers[i];
    layer.bias.resize(shape.outputs);
    layer.kernel.resize(layer.bias.size() * shape.FanIn());
    std::ranges::generate(layer.kernel, [&] { return stddev * random.Normal(); });
  }
  return weights;
}

std::string Weights::Save() const {
  Json json = {{"format", kWeightsFormat},
               {"recipe", recipe},
               {"patch_px", architecture.patch_px},
               {"padded", architecture.padded}};
  for (const auto& [name, flag] : kPlaneFlags) {
    json["inputs"][std::string(name)] = architecture.inputs.*flag;
  }
  for (const LayerWeights& layer : layers) {
    json["layers"].push_back({{"kernel", layer.kernel}, {"bias", layer.bias}});
  }
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

Weights Weights::Parse(std::string_view bytes, std::string_view origin) {
  try {
    const Json json = ParseCbor(bytes);
    CheckFormat(json, kWeightsFormat, origin);
    Weights weights = WeightsFromJson(json);
    CheckWeights(weights, origin);
    return weights;
  } catch (const Json::exception& error) {
    RefuseWeights(origin, error.what());
  }
}

}  // namespace stepbench
