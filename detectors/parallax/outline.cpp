#include "detectors/parallax/outline.h"

#include <algorithm>
#include <array>
#include <vector>

namespace stepbench {
namespace {

constexpr float kLeastNearness = 10;  // Farther off, floor and obstacle move too much alike.
// Obstacle's shares of a colour that make it typical of obstacles, and of the floor.
constexpr float kTypical = 0.6F;
constexpr float kFloorLike = 0.3F;

cv::Mat1f NearnessOf(const Surfaces& surfaces, const cv::Mat1b& stixels, float least) {
  cv::Mat1f nearness(stixels.rows, stixels.cols * kStripPx);
  for (int row = 0; row < stixels.rows; ++row) {
    for (int strip = 0; strip < stixels.cols; ++strip) {
      const int surface = stixels(row, strip);
      const float value = surface == Surfaces::kFloor ? 0 : surfaces.Nearness(surface, row);
      std::fill_n(&nearness(row, strip * kStripPx), kStripPx, value < least ? 0 : value);
    }
  }
  return nearness;
}

// For each pixel, the share of those of its colour that are obstacle.
cv::Mat1f ObstacleShareOfColour(const cv::Mat3b& bgr, const cv::Mat1f& nearness) {
  constexpr int kLevels = 32;
  const auto bin = [&](int row, int col) {
    const auto level = [&](int channel) { return bgr(row, col)[channel] * kLevels / 256; };
    return (level(0) * kLevels + level(1)) * kLevels + level(2);
  };
  std::vector<std::array<int, 2>> counts(std::size_t{kLevels} * kLevels * kLevels);
  for (int row = 0; row < bgr.rows; ++row) {
    for (int col = 0; col < bgr.cols; ++col) {
      ++counts[bin(row, col)][nearness(row, col) > 0 ? 1 : 0];
    }
  }
  cv::Mat1f share(bgr.size());
  for (int row = 0; row < bgr.rows; ++row) {
    for (int col = 0; col < bgr.cols; ++col) {
      const auto [floor, obstacle] = counts[bin(row, col)];
      share(row, col) = static_cast<float>(obstacle) / static_cast<float>(floor + obstacle);
    }
  }
  return share;
}

// A foot has no parallax, so a flat hem goes to the floor unless its colour claims it.
void LowerFeet(const cv::Mat1f& share, cv::Mat1f& nearness) {
  for (int col = 0; col < nearness.cols; ++col) {
    int foot = nearness.rows - 1;
    while (foot >= 0 && nearness(foot, col) == 0) {
      --foot;
    }
    if (foot < 0 || share(foot, col) <= kTypical) {
      continue;
    }
    const int lowest = std::min(nearness.rows - 1, foot + 1 + foot / 5);
    for (int row = foot + 1; row <= lowest && share(row, col) > kTypical; ++row) {
      nearness(row, col) = std::max(nearness(foot, col), static_cast<float>(row) + 0.5F);
    }
  }
}

// The floor just behind a thing was hidden from the earlier views, and so matches nothing in them.
void ClearFloorBehind(const cv::Mat1f& share, cv::Mat1f& nearness) {
  for (int col = 0; col < nearness.cols; ++col) {
    bool behind = false;
    for (int row = nearness.rows - 1; row >= 0; --row) {
      behind = nearness(row, col) > 0 && (behind || share(row, col) > kTypical);
      if (behind && share(row, col) < kFloorLike) {
        nearness(row, col) = 0;
      }
    }
  }
}

}  // namespace

cv::Mat1f OutlineObstacles(const LevelCamera& camera, const Surfaces& surfaces,
                           const cv::Mat1b& stixels, const cv::Mat3b& level_bgr) {
  cv::Mat1f nearness = NearnessOf(
      surfaces, stixels, std::max(kLeastNearness, static_cast<float>(camera.least_nearness())));
  const cv::Range below_horizon(camera.horizon_row(), nearness.rows);
  cv::Mat1f low = nearness.rowRange(below_horizon);
  const cv::Mat1f share = ObstacleShareOfColour(level_bgr.rowRange(below_horizon), low);
  LowerFeet(share, low);
  ClearFloorBehind(share, low);
  nearness.setTo(0, camera.blind());
  return nearness;
}

}  // namespace stepbench
