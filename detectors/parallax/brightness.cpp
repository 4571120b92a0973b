#include "detectors/parallax/brightness.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/median.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr float kStrongestSheenGrey = 15;  // Larger changes are mostly edges that have moved.
constexpr double kSheenStrips = 2;         // With the next, the deviations of its smoothing.
constexpr double kSheenRows = 3;

// For each row under the horizon and each strip: how much brighter that spot of floor was, times
// a weight, and the weight.
cv::Mat2f FloorChanges(const LevelCamera& camera, const cv::Mat1f& earlier, const Move& move,
                       const cv::Mat1f& floor) {
  cv::Mat2f changes(floor.rows, camera.strips(), cv::Vec2f());
  for (int row = 1; row < floor.rows; ++row) {
    const RowInEarlier source = move.Trace(camera, camera.horizon_row() + row, row);
    for (int strip = 0; strip < changes.cols; ++strip) {
      const int col = kStripPx * strip + kStripPx / 2;
      const int source_col = cvRound(source.first_col + source.shrink * static_cast<float>(col));
      if (source_col >= 0 && source_col < earlier.cols) {
        const float change = std::lerp(earlier(source.upper, source_col),
                                       earlier(source.upper + 1, source_col), source.down) -
                             floor(row, col);
        const float weight =
            1 / Square(1 + Square(change / kStrongestSheenGrey) * kMidLight / floor(row, col));
        changes(row, strip) = std::isnan(change) ? cv::Vec2f() : cv::Vec2f(weight * change, weight);
      }
    }
  }
  return changes;
}

// Gloss shows all over a floor. On a matt one, a change in one place is an obstacle's.
double SheenLimit(const cv::Mat1f& sheen) {
  const cv::Mat1f sizes = cv::abs(sheen.rowRange(sheen.rows / 4, sheen.rows));
  return 5.0 * RankedValue(std::vector(sizes[0], sizes[0] + sizes.total()), 0.4);
}

}  // namespace

double ExposureGain(const LevelCamera& camera, const cv::Mat1f& present, const cv::Mat1f& earlier,
                    const Move& move) {
  constexpr float kDarkestLight = 1;
  const double toward_col =
      camera.centre_col() + camera.focal_px() * move.right_m / std::max(move.ahead_m, 1e-3);
  const cv::Rect window = cv::Rect(cvRound(toward_col) - 40, camera.horizon_row() - 16, 80, 16) &
                          cv::Rect({}, present.size());
  std::vector<float> ratios;
  for (int row = window.y; row < window.br().y; ++row) {
    for (int col = window.x; col < window.br().x; col += 2) {
      if (earlier(row, col) > kDarkestLight) {
        ratios.push_back(present(row, col) / earlier(row, col));
      }
    }
  }
  return ratios.empty() ? 1 : Median(ratios);
}

void AddSheen(const LevelCamera& camera, const cv::Mat1f& earlier, const Move& move,
              cv::Mat1f& present) {
  cv::Mat1f floor = present.rowRange(camera.horizon_row(), present.rows);
  cv::Mat2f changes = FloorChanges(camera, earlier, move, floor);
  cv::GaussianBlur(changes, changes, {}, kSheenStrips, kSheenRows);
  cv::Mat1f sheen(changes.size());
  std::transform(changes.begin(), changes.end(), sheen.begin(),
                 [](const cv::Vec2f& sum) { return sum[0] / (sum[1] + 0.05F); });
  const double limit = SheenLimit(sheen);
  sheen = cv::max(cv::min(sheen, limit), -limit);
  cv::resize(sheen, sheen, floor.size());
  floor += sheen;
}

}  // namespace stepbench
