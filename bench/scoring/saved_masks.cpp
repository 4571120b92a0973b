#include "bench/scoring/saved_masks.h"

#include <algorithm>
#include <cstdint>

#include "core/io/json.h"

namespace stepbench {
namespace {

constexpr int kMasksFormat = 1;

PackedImage ParseMask(const Json& frame, const std::filesystem::path& path) {
  constexpr int kLongestSidePx = 16384;
  PackedImage mask{.size = {frame.at("size").at(0), frame.at("size").at(1)},
                   .runs = frame.at("runs")};
  const auto [narrow, wide] = std::minmax(mask.size.width, mask.size.height);
  std::int64_t pixels = 0;
  for (const std::uint32_t run : mask.runs) {
    pixels += run / 256;
  }
  if (narrow < 0 || wide > kLongestSidePx || pixels != mask.size.area()) {
    throw InputError("{} is damaged: it has a mask of {}x{} with {} pixels. Make the run again.",
                     path.string(), mask.size.width, mask.size.height, pixels);
  }
  return mask;
}

}  // namespace

std::filesystem::path MasksPath(const std::filesystem::path& run, const TrialSpec& spec,
                                int detector_index) {
  return run / "masks" /
         fmt::format("e{:02}-d{:02}-c{:03}-t{:04}{}.json", spec.experiment_index, detector_index,
                     spec.condition_index, spec.trial, spec.control ? "-control" : "");
}

void SaveMasks(const std::filesystem::path& run, const TrialSpec& spec, int detector_index,
               const Masks& masks) {
  Json frames = Json::array();
  for (const auto& [index, mask] : masks) {
    frames.push_back(
        {{"index", index}, {"size", {mask.size.width, mask.size.height}}, {"runs", mask.runs}});
  }
  WriteJson(MasksPath(run, spec, detector_index), {{"format", kMasksFormat}, {"frames", frames}},
            /*indent=*/-1);
}

Masks LoadMasks(const std::filesystem::path& run, const TrialSpec& spec, int detector_index) {
  Masks masks;
  if (const auto path = MasksPath(run, spec, detector_index); std::filesystem::exists(path)) {
    ReadJson(path, [&](const Json& json) {
      CheckFormat(json, kMasksFormat, path);
      for (const Json& frame : json.at("frames")) {
        masks[frame.at("index")] = ParseMask(frame, path);
      }
    });
  }
  return masks;
}

}  // namespace stepbench
