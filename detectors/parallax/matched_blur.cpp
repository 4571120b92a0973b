#include "detectors/parallax/matched_blur.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {
namespace {

// The blur of a level image, from lens, pixel and `SmoothLight`; and with one more interpolation.
constexpr double kOwnBlurPx = 0.62;
constexpr double kSampledBlurPx = 0.75;
constexpr double kInterpolationPx2 = 0.15;
constexpr double kWidestBlurPx = 6;

// `spared_px2` is a variance, in earlier pixels, that resampling is going to add.
cv::Mat1f MatchingKernel(double shrink, double spared_px2 = 0) {
  const double variance =
      (Square(kSampledBlurPx) - spared_px2) / Square(shrink) - Square(kOwnBlurPx);
  const double sigma_px = std::min(kWidestBlurPx, std::sqrt(std::max(variance, 0.01)));
  cv::Mat1f kernel(2 * cvCeil(2.5 * sigma_px) + 1, 1);
  for (int i = 0; i < kernel.rows; ++i) {
    const int offset = i - kernel.rows / 2;
    kernel(i) = std::exp(static_cast<float>(-0.5 * Square(offset / sigma_px)));
  }
  kernel /= cv::sum(kernel)[0];
  return kernel;
}

Eigen::ArrayXf BlurRow(const cv::Mat1f& row, const cv::Mat1f& kernel) {
  const int pad = kernel.rows / 2;
  Eigen::ArrayXf padded(row.cols + 2 * pad);
  std::fill_n(std::copy_n(row[0], row.cols, std::fill_n(padded.data(), pad, row(0))), pad,
              row(row.cols - 1));
  Eigen::ArrayXf blurred = Eigen::ArrayXf::Zero(row.cols);
  for (int i = 0; i < kernel.rows; ++i) {
    blurred += kernel(i) * padded.segment(i, row.cols);
  }
  return blurred;
}

// Reads the row in steps of `step` about `centre`, and repeats its ends.
void StretchRow(const Eigen::ArrayXf& row, float centre, float step, float* out) {
  const float last = static_cast<float>(row.size()) - 1.001F;
  for (int col = 0; col < row.size(); ++col) {
    const float place = std::clamp(centre + step * (static_cast<float>(col) - centre), 0.0F, last);
    const int left = static_cast<int>(place);
    out[col] = row[left] + (place - static_cast<float>(left)) * (row[left + 1] - row[left]);
  }
}

}  // namespace

cv::Mat1f BlurAsUpright(const cv::Mat1f& level, double shrink) {
  const cv::Mat1f kernel = MatchingKernel(shrink);
  cv::Mat1f blurred;
  cv::sepFilter2D(level, blurred, CV_32F, kernel, kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);
  return blurred;
}

// The blur is even in the earlier view, so it runs along that view's columns, which fan out here.
cv::Mat1f BlurAsFloor(const LevelCamera& camera, const cv::Mat1f& level, const Move& move) {
  const auto centre = static_cast<float>(camera.centre_col());
  const auto shrink_at = [&](int row) {
    return static_cast<float>(move.Shrink(camera.AheadM(std::max(0, row - camera.horizon_row()))));
  };
  const int first_row = camera.horizon_row() - 4;
  Eigen::ArrayXXf squeezed(level.cols, level.rows);
  for (int row = first_row; row < level.rows; ++row) {
    const Eigen::ArrayXf blurred =
        BlurRow(level.row(row), MatchingKernel(shrink_at(row), kInterpolationPx2));
    StretchRow(blurred, centre, 1 / shrink_at(row), &squeezed(0, row));
  }

  cv::Mat1f blurred = level.clone();
  Eigen::ArrayXf sum;
  for (int row = camera.horizon_row(); row < level.rows; ++row) {
    const cv::Mat1f kernel = MatchingKernel(Square(shrink_at(row)));
    sum.setZero(level.cols);
    for (int i = 0; i < kernel.rows; ++i) {
      sum += kernel(i) *
             squeezed.col(std::clamp(row + i - kernel.rows / 2, first_row, level.rows - 1));
    }
    StretchRow(sum, centre, shrink_at(row), blurred[row]);
  }
  return blurred;
}

}  // namespace stepbench
