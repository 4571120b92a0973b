#include "detectors/parallax/brightness.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {

double ExposureGain(const LevelCamera& camera, const cv::Mat1f& present, const cv::Mat1f& earlier,
                    const Move& move) {
  constexpr float kDarkestGrey = 1;
  const double toward_col =
      camera.centre_col() + camera.focal_px() * move.right_m / std::max(move.ahead_m, 1e-3);
  const cv::Rect window = cv::Rect(cvRound(toward_col) - 40, camera.horizon_row() - 16, 80, 16) &
                          cv::Rect({}, present.size());
  std::vector<float> ratios;
  for (int row = window.y; row < window.br().y; ++row) {
    for (int col = window.x; col < window.br().x; col += 2) {
      if (earlier(row, col) > kDarkestGrey) {
        ratios.push_back(present(row, col) / earlier(row, col));
      }
    }
  }
  if (ratios.empty()) {
    return 1;
  }
  const auto median = ratios.begin() + std::ssize(ratios) / 2;
  std::ranges::nth_element(ratios, median);
  return *median;
}

void AddSheen(const LevelCamera& camera, const cv::Mat1f& earlier, const Move& move,
              cv::Mat1f& present) {
  cv::Mat1f floor = present.rowRange(camera.horizon_row(), present.rows);
  cv::Mat2f changes(floor.rows, camera.strips(), cv::Vec2f());  // Weighted, and the weight.
  const float widest = 15.0F;
  for (int row = 1; row < floor.rows; ++row) {
    const RowInEarlier source = move.Trace(camera, camera.horizon_row() + row, row);
    for (int strip = 0; strip < changes.cols; ++strip) {
      const int col = kStripPx * strip + kStripPx / 2;
      const int source_col = cvRound(source.first_col + source.shrink * static_cast<float>(col));
      if (source_col >= 0 && source_col < earlier.cols) {
        const float change = std::lerp(earlier(source.upper, source_col),
                                       earlier(source.upper + 1, source_col), source.down) -
                             floor(row, col);
        const float weight = 1 / Square(1 + Square(change / widest) * kMidLight / floor(row, col));
        changes(row, strip) = std::isnan(change) ? cv::Vec2f() : cv::Vec2f(weight * change, weight);
      }
    }
  }
  cv::GaussianBlur(changes, changes, {}, 2, 3);
  cv::Mat1f sheen(changes.size());
  std::transform(changes.begin(), changes.end(), sheen.begin(),
                 [](const cv::Vec2f& sum) { return sum[0] / (sum[1] + 0.05F); });
  std::vector<float> sizes;
  for (int row = sheen.rows / 4; row < sheen.rows; row += 3)
    for (int s = 0; s < sheen.cols; s += 2)
      sizes.push_back(std::abs(sheen(row, s)));
  const auto q = sizes.begin() + sizes.size() * 0.4;
  std::ranges::nth_element(sizes, q);
  const float limit = *q * 5.0F;
  sheen = cv::max(cv::min(sheen, limit), -limit);
  cv::resize(sheen, sheen, floor.size());
  floor += sheen;
}

}  // namespace stepbench
