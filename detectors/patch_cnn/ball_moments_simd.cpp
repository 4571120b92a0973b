#include "core/os/parallel.h"
#include "core/simd.h"
#include "detectors/patch_cnn/ball_moments.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detectors/patch_cnn/ball_moments_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Sums are taken about the centre, where single precision is enough.
Eigen::Matrix3d CovarianceInBall(const cv::Mat1f& level, int level_width, cv::Rect bounds,
                                 int row_stride, const Eigen::Vector3f& centre, float radius_m) {
  const hn::CappedTag<float, 16> d;
  const auto centre_x = hn::Set(d, centre.x());
  const auto centre_y = hn::Set(d, centre.y());
  const auto centre_z = hn::Set(d, centre.z());
  const auto zero = hn::Zero(d);
  auto n = zero;
  auto sx = zero, sy = zero, sz = zero;
  auto sxx = zero, sxy = zero, sxz = zero, syy = zero, syz = zero, szz = zero;
  for (int col = bounds.x; col < bounds.br().x; col += hn::Lanes(d)) {
    // Lanes past the bounds get a ball that holds nothing.
    const auto limit =
        hn::IfThenElseZero(hn::FirstN(d, bounds.br().x - col), hn::Set(d, radius_m * radius_m));
    for (int row = bounds.y; row < bounds.br().y; row += row_stride) {
      const float* xs = level[row] + col;
      auto x = hn::Sub(hn::LoadU(d, xs), centre_x);
      auto y = hn::Sub(hn::LoadU(d, xs + level_width), centre_y);
      auto z = hn::Sub(hn::LoadU(d, xs + level_width + level_width), centre_z);
      const auto inside = hn::Lt(hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z))), limit);
      x = hn::IfThenElseZero(inside, x);
      y = hn::IfThenElseZero(inside, y);
      z = hn::IfThenElseZero(inside, z);
      n = hn::Add(n, hn::IfThenElseZero(inside, hn::Set(d, 1)));
      sx = hn::Add(sx, x);
      sy = hn::Add(sy, y);
      sz = hn::Add(sz, z);
      sxx = hn::MulAdd(x, x, sxx);
      sxy = hn::MulAdd(x, y, sxy);
      sxz = hn::MulAdd(x, z, sxz);
      syy = hn::MulAdd(y, y, syy);
      syz = hn::MulAdd(y, z, syz);
      szz = hn::MulAdd(z, z, szz);
    }
  }
  // The centre counts too, in case thinning has dropped all else.
  const double share = 1 / (1.0 + hn::GetLane(hn::SumOfLanes(d, n)));
  const auto mean = [&](auto sums)
                        HWY_ATTR { return share * hn::GetLane(hn::SumOfLanes(d, sums)); };
  const double x = mean(sx), y = mean(sy), z = mean(sz);
  Eigen::Matrix3d covariance;
  covariance(0, 0) = mean(sxx) - x * x;
  covariance(1, 1) = mean(syy) - y * y;
  covariance(2, 2) = mean(szz) - z * z;
  covariance(0, 1) = covariance(1, 0) = mean(sxy) - x * y;
  covariance(0, 2) = covariance(2, 0) = mean(sxz) - x * z;
  covariance(1, 2) = covariance(2, 1) = mean(syz) - y * z;
  return covariance;
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {
namespace {

constexpr int kBallColumns = 32;
constexpr int kBallRows = 48;
constexpr int kLevelSlack = 16;

int LevelWidth(const cv::Mat1f& level) { return (level.cols - kLevelSlack) / 3; }

void FillLevelRows(const PointCloud& cloud, int row, std::vector<cv::Mat1f>& levels) {
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const int width = LevelWidth(levels[k]);
    float* out = levels[k][row];
    for (int col = 0; col < width; ++col) {
      const Eigen::Vector3f point = cloud({col << k, row});
      out[col] = point.x();
      out[col + width] = point.y();
      out[col + 2 * width] = point.z();
    }
    std::fill(out + 3L * width, out + levels[k].cols, 0.0F);
  }
}

}  // namespace

HWY_EXPORT(CovarianceInBall);

BallMoments::BallMoments(const PointCloud& cloud) {
  const cv::Size size = cloud.Size();
  for (int stride = 1; stride == 1 || stride / 2 * kBallColumns < size.width; stride *= 2) {
    levels_.emplace_back(size.height, 3 * cv::divUp(size.width, stride) + kLevelSlack);
  }
  ParallelFor(size.height, [&](int row) { FillLevelRows(cloud, row, levels_); });
}

Eigen::Matrix3d BallMoments::Covariance(const Eigen::Vector3f& centre, float radius_m,
                                        cv::Rect bounds) const {
  int k = 0;
  while (bounds.width > kBallColumns << k) {
    ++k;
  }
  const cv::Rect thinned(cv::Point(cv::divUp(bounds.x, 1 << k), bounds.y),
                         cv::Point(cv::divUp(bounds.br().x, 1 << k), bounds.br().y));
  return HWY_DYNAMIC_DISPATCH(CovarianceInBall)(levels_[k], LevelWidth(levels_[k]), thinned,
                                                cv::divUp(bounds.height, kBallRows), centre,
                                                radius_m);
}

}  // namespace stepbench
#endif
