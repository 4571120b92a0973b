#include <span>

#include "core/os/parallel.h"
#include "core/simd.h"
#include "sim/photosites.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/photosites_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> kF;
constexpr hn::RebindToUnsigned<decltype(kF)> kU;
constexpr hn::RebindToSigned<decltype(kF)> kI;
constexpr hn::Rebind<std::uint8_t, decltype(kF)> kBytes;
using Floats = hn::Vec<decltype(kF)>;

HWY_INLINE Floats All(double value) { return hn::Set(kF, static_cast<float>(value)); }

// Nearly normal noise that depends on the key and the column alone: the sum of a hash's bytes.
HWY_INLINE Floats NoiseAt(std::uint64_t key, int col) {
  const auto all = [](std::uint64_t x) HWY_ATTR { return hn::Set(kU, static_cast<uint32_t>(x)); };
  auto x = hn::Iota(kU, col) + all(key);
  x = (x ^ hn::ShiftRight<16>(x)) * all(0x7feb352d) + all(key >> 32);
  x = (x ^ hn::ShiftRight<15>(x)) * all(0x846ca68b);
  x = x ^ hn::ShiftRight<16>(x);
  const auto pairs = (x & all(0x00ff00ff)) + (hn::ShiftRight<8>(x) & all(0x00ff00ff));
  const auto sum = (pairs & all(0xffff)) + hn::ShiftRight<16>(pairs);
  return (hn::ConvertTo(kF, hn::BitCast(kI, sum)) - All(510)) * All(1 / 147.8);
}

// The sRGB curve to a third of a grey level, from square roots, which unlike powers are fast.
HWY_INLINE Floats Srgb(Floats linear) {
  const Floats root2 = hn::Sqrt(linear);
  const Floats root4 = hn::Sqrt(root2);
  const Floats curve = All(0.662002687) * root2 + All(0.684122060) * root4 -
                       All(0.323583601) * hn::Sqrt(root4) - All(0.0225411470) * linear;
  return hn::IfThenElse(linear < All(0.0031308), All(12.92) * linear, curve);
}

}  // namespace

void ExposeRow(std::span<const cv::Mat1f> radiance, const Light& light, const Photosites& sensor,
               Random random, int row, cv::Mat& image) {
  constexpr int kLanes = hn::MaxLanes(kF);
  CV_Assert(image.cols >= kLanes);
  const std::array keys = {random.Bits(), random.Bits(), random.Bits()};
  const Floats read_variance = All(sensor.read_noise_e * sensor.read_noise_e);
  const Floats per_electron = All(1 / sensor.full_well_e);
  for (int next = 0; next < image.cols; next += kLanes) {
    const int col =
        std::min(next, image.cols - kLanes);  // The last vector overlaps the one before.
    Floats to_electrons = All(light.exposure * sensor.full_well_e);
    if (light.vignetting > 0) {
      const Floats x = hn::LoadU(kF, &light.rays->x(row, col));
      const Floats y = hn::LoadU(kF, &light.rays->y(row, col));
      const Floats secant2 = All(1) + x * x + y * y;
      to_electrons *= All(1 - light.vignetting) + All(light.vignetting) / (secant2 * secant2);
    }
    const auto level = [&](int c) HWY_ATTR {
      Floats electrons = to_electrons * hn::LoadU(kF, &radiance[c](row, col));
      if (sensor.noise) {
        electrons += hn::Sqrt(electrons + read_variance) * NoiseAt(keys[c], col);
      }
      const Floats linear = hn::Clamp(electrons * per_electron, All(0), All(1));
      return hn::DemoteTo(kBytes, hn::NearestInt(All(255) * Srgb(linear)));
    };
    if (radiance.size() == 1) {
      hn::StoreU(level(0), kBytes, image.ptr(row, col));
    } else {
      hn::StoreInterleaved3(level(2), level(1), level(0), kBytes, image.ptr(row, col));
    }
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(ExposeRow);

namespace {

cv::Mat ExposePlanes(std::span<const cv::Mat1f> radiance, const Light& light,
                     const Photosites& sensor, const Random& random) {
  cv::Mat image(radiance[0].size(), CV_8UC(static_cast<int>(radiance.size())));
  ParallelFor(image.rows, [&](int row) {
    HWY_DYNAMIC_DISPATCH(ExposeRow)(radiance, light, sensor, random.Fork(row), row, image);
  });
  return image;
}

}  // namespace

cv::Mat3b Expose(const Radiance& radiance, const Light& light, const Photosites& sensor,
                 Random random) {
  return ExposePlanes(radiance, light, sensor, random);
}

cv::Mat1b Expose(const cv::Mat1f& radiance, const Light& light, const Photosites& sensor,
                 Random random) {
  return ExposePlanes({&radiance, 1}, light, sensor, random);
}

}  // namespace stepbench
#endif
