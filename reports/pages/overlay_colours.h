#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stepbench {

// The colours of example frames and of their legend, from Okabe and Ito's colour-blind set.
struct OverlayColour {
  std::string_view meaning;
  std::array<std::uint8_t, 3> rgb;
  std::string_view name;  // Of its layer in files.
  double opacity = 0.7;
};

inline constexpr OverlayColour kFoundColour{"found", {0, 200, 140}, "found"};
inline constexpr OverlayColour kMissedColour{"missed truth", {60, 150, 255}, "missed"};
inline constexpr OverlayColour kFalseColour{"false positive", {255, 90, 30}, "false"};
inline constexpr OverlayColour kIgnoredColour{"positive, not scored", {240, 228, 66}, "ignored"};
inline constexpr OverlayColour kUnscoredColour{"outside the scored zone", {0, 0, 0}, "zone", 0.28};

}  // namespace stepbench
