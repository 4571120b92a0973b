#include "core/simd.h"
#include "detectors/common/ray_transfer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detectors/common/ray_transfer_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One vector of rays.
template <typename Tag>
HWY_INLINE void TransferLanes(Tag tag, const RayTransfer& transfer, const float* ray_x,
                              const float* ray_y, float* position) {
  const hn::Rebind<float, Tag> floats;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(tag, value); };
  const auto from_x = hn::PromoteTo(tag, hn::LoadU(floats, ray_x));
  const auto from_y = hn::PromoteTo(tag, hn::LoadU(floats, ray_y));
  const auto dot_ray = [&](const auto& v)
                           HWY_ATTR { return all(v[0]) * from_x + all(v[1]) * from_y + all(v[2]); };
  const auto meets_wall = dot_ray(transfer.past_foot) > all(0);
  const auto moved = [&](int axis) HWY_ATTR {
    return hn::IfThenElse(meets_wall, dot_ray(transfer.via_wall.row(axis)),
                          dot_ray(transfer.via_floor.row(axis)));
  };
  const auto z = moved(2);
  const auto x = moved(0) * (all(1) / z);
  const auto y = moved(1) * (all(1) / z);
  const auto seen = hn::And(hn::And(dot_ray(transfer.up) < all(0), z > all(0)),
                            x * x + y * y <= all(transfer.widest_squared));
  const auto pixel = [&](auto at, double focal_px, double centre_px) HWY_ATTR {
    return hn::DemoteTo(floats,
                        hn::IfThenElse(seen, all(focal_px) * at + all(centre_px), all(kUnseenPx)));
  };
  const Intrinsics& camera = transfer.pinhole;
  hn::StoreInterleaved2(pixel(x, camera.fx_px, camera.cx_px), pixel(y, camera.fy_px, camera.cy_px),
                        floats, position);
}

}  // namespace

void TransferRow(const RayTransfer& transfer, const float* ray_x, const float* ray_y, int count,
                 cv::Vec2f* position) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): No store can alias a copy.
  const RayTransfer local = transfer;
  const hn::ScalableTag<double> wide;
  const int lanes = static_cast<int>(hn::Lanes(wide));
  int i = 0;
  for (; i + lanes <= count; i += lanes) {
    TransferLanes(wide, local, ray_x + i, ray_y + i, position[i].val);
  }
  for (; i < count; ++i) {
    TransferLanes(hn::CappedTag<double, 1>(), local, ray_x + i, ray_y + i, position[i].val);
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(TransferRow);

cv::Mat2f TransferRays(const RayTransfer& transfer, const PixelRays& rays, cv::Rect region) {
  const cv::Mat1f x = rays.x(region);
  const cv::Mat1f y = rays.y(region);
  cv::Mat2f position(region.size());
  for (int row = 0; row < position.rows; ++row) {
    HWY_DYNAMIC_DISPATCH(TransferRow)(transfer, x[row], y[row], position.cols, position[row]);
  }
  return position;
}

}  // namespace stepbench
#endif
