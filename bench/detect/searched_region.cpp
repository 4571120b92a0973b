#include "bench/detect/searched_region.h"

#include "core/io/json.h"

namespace stepbench {

void SaveSearchedRegion(const std::filesystem::path& predictions, const Zone& zone) {
  WriteJson(predictions / kSearchedRegionFile, {{"region", zone.region}});
}

std::array<double, 4> ReadSearchedRegion(const std::filesystem::path& predictions) {
  const std::filesystem::path path = predictions / kSearchedRegionFile;
  if (!std::filesystem::exists(path)) {
    return Zone().region;
  }
  return ReadJson(path,
                  [](const Json& json) -> std::array<double, 4> { return json.at("region"); });
}

void NoteRegion(const Zone& zone, std::string_view verb, std::vector<std::string>& notes) {
  if (zone.region != Zone().region) {
    notes.push_back(
        fmt::format("Only the region [{}] of the image is {}; score.region changes that.",
                    fmt::join(zone.region, ", "), verb));
  }
}

}  // namespace stepbench
