#include "detectors/level_jump/banding.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace stepbench {
namespace {

int MiddlePlace(const LevelEdge& edge) {
  return edge.sections[edge.sections.size() / 2].link.place;
}

// Bands are the sensor's noise, so they never stand far out of it.
bool MayBeBand(const LevelEdge& edge) {
  constexpr int kLinesPerCellAside = 12;
  constexpr float kMostDeviations = 25;
  const EdgeLink& first = edge.sections.front().link;
  const EdgeLink& last = edge.sections.back().link;
  return edge.deviations < kMostDeviations &&
         kLinesPerCellAside * std::abs(last.place - first.place) <=
             kStripLines * (last.strip - first.strip);
}

bool Repeats(const LevelEdge& edge, const LevelEdge& other) {
  constexpr float kMostRatio = 4;
  const float ratio = other.height_m / edge.height_m;
  return other.scan == edge.scan && ratio > 1 / kMostRatio && ratio < kMostRatio &&
         other.sections.front().link.strip < edge.sections.back().link.strip &&
         edge.sections.front().link.strip < other.sections.back().link.strip &&
         std::abs(other.near_level_m - edge.near_level_m) <
             std::abs(edge.height_m + other.height_m) / 4;
}

}  // namespace

bool IsSensorBand(const LevelEdge& edge, std::span<const LevelEdge> edges) {
  constexpr int kLeastSpacing = 6;
  if (!MayBeBand(edge)) {
    return false;
  }
  std::vector<int> places = {MiddlePlace(edge)};
  for (const LevelEdge& other : edges) {
    const auto same = [&](int place) {
      return std::abs(place - MiddlePlace(other)) < kLeastSpacing;
    };
    if (MayBeBand(other) && Repeats(edge, other) && std::ranges::none_of(places, same)) {
      places.push_back(MiddlePlace(other));
    }
  }
  return places.size() > 2;
}

}  // namespace stepbench
