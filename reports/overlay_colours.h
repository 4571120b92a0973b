#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stepbench {

// The colours of example frames and of their legend, from Okabe and Ito's colour-blind set.
struct OverlayColour {
  std::string_view meaning;
  std::array<std::uint8_t, 3> rgb;
};

inline constexpr OverlayColour kFoundColour{"found", {0, 200, 140}};
inline constexpr OverlayColour kMissedColour{"missed truth", {60, 150, 255}};
inline constexpr OverlayColour kFalseColour{"false positive", {255, 90, 30}};
inline constexpr OverlayColour kIgnoredColour{"positive, not scored", {240, 228, 66}};

}  // namespace stepbench
