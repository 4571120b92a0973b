#include "sim/depth/inverse_depth.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/units.h"

namespace stepbench {
namespace {

cv::Mat1f ResampleRows(const cv::Mat1f& source, int rows) {
  constexpr float kJump = 0.1F;
  const int cols = source.cols;
  cv::Mat1f result(rows, cols);
  for (int row = 0; row < rows; ++row) {
    const double at = (row + 0.5) * source.rows / rows - 0.5;
    // The outermost rows are extrapolated, since repeating them would bend a plane.
    const int upper = std::clamp(static_cast<int>(at), 0, source.rows - 2);
    const auto share = static_cast<float>(at - upper);
    const float nearest = share < 0.5F ? 0 : 1;
    const float* above = source[upper];
    const float* below = source[upper + 1];
    float* out = result[row];
    for (int col = 0; col < cols; ++col) {
      const float rise = below[col] - above[col];
      out[col] = above[col] + rise * (std::abs(rise) < kJump * above[col] ? share : nearest);
    }
  }
  return result;
}

// The gentler of the differences to either side, so that an outline is not taken for a slope.
float GentlerSlope(float before, float here, float after) {
  const float back = here - before;
  const float ahead = after - here;
  return std::abs(back) < std::abs(ahead) ? back : ahead;
}

// A plane is w = a x + b y + c over the rays (x, y, 1), and (a, b, c) is its normal. The lens's
// Jacobian turns slopes per pixel into a and b; its determinant cancels in the cosine.
void CosineRow(const cv::Mat1f& inverse_depth, const PixelRays& rays, int row,
               float* __restrict cosines_squared) {
  const int cols = inverse_depth.cols;
  const float* w = inverse_depth[row];
  const float* x = rays.x[row];
  const float* y = rays.y[row];
  for (int i = 1; i < cols - 1; ++i) {
    const float w_u = GentlerSlope(w[i - 1], w[i], w[i + 1]);
    const float w_v = GentlerSlope(w[i - cols], w[i], w[i + cols]);
    const float x_u = x[i + 1] - x[i];
    const float y_u = y[i + 1] - y[i];
    const float x_v = x[i + cols] - x[i];
    const float y_v = y[i + cols] - y[i];
    const float a = w_u * y_v - w_v * y_u;
    const float b = w_v * x_u - w_u * x_v;
    const float along_ray = w[i] * (x_u * y_v - x_v * y_u);
    const float c = along_ray - a * x[i] - b * y[i];
    const float lengths = (a * a + b * b + c * c) * (x[i] * x[i] + y[i] * y[i] + 1);
    cosines_squared[i] = Square(along_ray) / (lengths + std::numeric_limits<float>::min());
  }
  cosines_squared[0] = cosines_squared[1];
  cosines_squared[cols - 1] = cosines_squared[cols - 2];
}

}  // namespace

void InvertDepth(const cv::Mat1f& from, cv::Mat1f& to) {
  to.create(from.size());
  // Unlike a test for zero, this vectorises.
  std::transform(from[0], from[0] + from.total(), to[0],
                 [](float value) { return value / (value * value + 1e-30F); });
}

cv::Mat1f ResampleSurfaces(const cv::Mat1f& inverse_depth, cv::Size size) {
  if (size == inverse_depth.size()) {
    return inverse_depth;
  }
  const auto across = [&](const cv::Mat1f& image) -> cv::Mat1f {
    return ResampleRows(image.t(), size.width).t();
  };
  // Transposing is the slow part, so it is done while the image has the fewer rows.
  return size.height < inverse_depth.rows ? across(ResampleRows(inverse_depth, size.height))
                                          : ResampleRows(across(inverse_depth), size.height);
}

cv::Mat1b IncidenceCosines(const cv::Mat1f& inverse_depth, const PixelRays& rays) {
  cv::Mat1b cosines(inverse_depth.size());
  cv::Mat1f line(1, cosines.cols);
  for (int row = 0; row < cosines.rows; ++row) {
    CosineRow(inverse_depth, rays, std::clamp(row, 1, cosines.rows - 2), line[0]);
    cv::sqrt(line, line);
    line.convertTo(cosines.row(row), CV_8U, 255);
  }
  return cosines;
}

// From the right, a point appears at x - baseline / z. It is hidden if anything to its right in our
// image appears to its left there.
cv::Mat1b OcclusionShadows(const cv::Mat1f& inverse_depth, const PixelRays& rays, float baseline_m,
                           bool left_band) {
  constexpr float kFar = std::numeric_limits<float>::max();
  cv::Mat1b hidden(inverse_depth.size());
  for (int row = 0; row < hidden.rows; ++row) {
    const float* w = inverse_depth[row];
    const float* x = rays.x[row];
    std::uint8_t* out = hidden[row];
    const float border = left_band ? x[0] : -kFar;
    float leftmost = kFar;
    for (int col = hidden.cols - 1; col >= 0; --col) {
      const float seen_at = x[col] - baseline_m * w[col];
      out[col] = seen_at > leftmost || seen_at < border ? 255 : 0;
      leftmost = std::min(leftmost, seen_at);
    }
  }
  return hidden;
}

}  // namespace stepbench
