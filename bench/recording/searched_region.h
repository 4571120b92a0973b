#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "core/zone.h"

// The part of the image that `detect` gave a detector. What lies outside it was never searched, so
// `score` must not count it as missed.
namespace stepbench {

inline constexpr const char* kSearchedRegionFile = "region.json";

void SaveSearchedRegion(const std::filesystem::path& predictions, const Zone& zone);

// The whole image, for predictions that do not say.
[[nodiscard]] std::array<double, 4> ReadSearchedRegion(const std::filesystem::path& predictions);

// "Only the region [...] is VERB ...", or nothing for the whole image.
[[nodiscard]] std::optional<std::string> RegionNote(const Zone& zone, std::string_view verb);

}  // namespace stepbench
