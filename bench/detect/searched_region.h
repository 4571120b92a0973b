#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "core/zone.h"

// The part of the image that `detect` gave a detector. What lies outside it was never searched, so
// `score` must not count it as missed.
namespace stepbench {

inline constexpr const char* kSearchedRegionFile = "region.json";

void SaveSearchedRegion(const std::filesystem::path& predictions, const Zone& zone);

// The whole image, for predictions that do not say.
[[nodiscard]] std::array<double, 4> ReadSearchedRegion(const std::filesystem::path& predictions);

// Adds "Only the region [...] is VERB ...", unless that is the whole image.
void NoteRegion(const Zone& zone, std::string_view verb, std::vector<std::string>& notes);

}  // namespace stepbench
