#include "sim/embree/reflections.h"

#include <cmath>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "core/units.h"
#include "scenes/rough/relief.h"

namespace stepbench {
namespace {

constexpr int kPatternPx = 4;

// The share of unpolarised light that a coat of index 1.5 reflects.
float Fresnel(float cosine) {
  constexpr float kIndex = 1.5F;
  const float inside = std::sqrt(1 - (1 - Square(cosine)) / Square(kIndex));
  return (Square((cosine - kIndex * inside) / (cosine + kIndex * inside)) +
          Square((kIndex * cosine - inside) / (kIndex * cosine + inside))) /
         2;
}

// Sixteen slopes that cover a normal distribution of deviation 1 / sqrt(2) on each axis, as the
// microfacets of a coat of roughness 1 do.
Eigen::Vector2f FacetSlope(int lane) {
  const int rank = lane * 7 % kPacketSize;  // Neighbouring pixels get unlike slopes.
  const double radius = std::sqrt(-std::log(1 - (rank + 0.5) / kPacketSize));
  const double angle = rank * 2 * kPi / Square(std::numbers::phi);
  return Eigen::Vector2d(radius * std::cos(angle), radius * std::sin(angle)).cast<float>();
}

// A low sun's image. No ray could hit its disc, so its light is spread until sixteen can find it.
Rgb Glint(const Lighting& lighting, const RayPacket& packet, int lane, float roughness) {
  if (packet.Hit(lane) || lighting.key_position.w() != 0 || lighting.skyscape.aureole.isZero()) {
    return Rgb::Zero();
  }
  const Eigen::Vector3f out(packet.ray.dir_x[lane], packet.ray.dir_y[lane], packet.ray.dir_z[lane]);
  const float width2 = 2 * Square(0.03F + roughness / 2);
  return lighting.key / width2 *
         std::exp(-(out - lighting.key_position.head<3>()).squaredNorm() / width2);
}

// Each pixel of a 4x4 tile sends one ray off a different microfacet, and a filter of that size then
// averages the sixteen. That blurs as a rough coat does, more with distance, and has no noise.
class Mirror {
 public:
  Mirror(const LitView& lit, const View& view, const Coats& coats, Rendering& rendering)
      : lit_(lit),
        coats_(coats),
        rendering_(rendering),
        rays_(RaysOf(view.camera)),
        world_from_camera_(view.world_from_camera.cast<float>()),
        pixel_spacing_{world_from_camera_.linear().col(0) / view.camera.fx_px,
                       world_from_camera_.linear().col(1) / view.camera.fy_px},
        share_(cv::Mat1f::zeros(view.camera.Size())),
        seen_(cv::Mat4f::zeros(share_.size())) {
    for (int lane = 0; lane < kPacketSize; ++lane) {
      slopes_[lane] = FacetSlope(lane);
    }
    for (const Object& object : lit.lit.scene.objects) {
      coated_.push_back(object.material.gloss > 0 ? &object.material : nullptr);
    }
  }

  void Apply() {
    const int bands = (share_.rows + kPatternPx - 1) / kPatternPx;
    std::vector<std::uint8_t> mirrors(bands);
    ParallelFor(bands, [&](int band) {
      FacetCache facets(lit_.lit);
      for (int left = 0; left < share_.cols; left += kPatternPx) {
        mirrors[band] |= TraceTile({left, band * kPatternPx}, facets) ? 1 : 0;
      }
    });
    ParallelFor(bands, [&](int band) {
      if (mirrors[band] != 0) {
        BlendBand({band * kPatternPx, std::min((band + 1) * kPatternPx, share_.rows)});
      }
    });
  }

 private:
  // Still water needs no filter, which would only blur it.
  [[nodiscard]] bool IsSharp(const Material& coated) const {
    return !coated.finish && coated.roughness < 2 * pixel_spacing_[0].norm();
  }

  void BlendBand(cv::Range rows) {
    const cv::Matx<float, 7, 1> tent(1, 2, 3, 4, 3, 2, 1);
    cv::Mat4f blurred;
    cv::sepFilter2D(seen_.rowRange(rows), blurred, -1, tent, tent);
    for (int row = rows.start; row < rows.end; ++row) {
      for (int col = 0; col < share_.cols; ++col) {
        const float share = share_(row, col);
        const Material* coated = share > 0 ? coated_[rendering_.objects(row, col)] : nullptr;
        if (coated == nullptr) {
          continue;
        }
        const cv::Vec4f& seen = IsSharp(*coated) ? seen_(row, col) : blurred(row - rows.start, col);
        for (int c = 0; c < 3; ++c) {
          float& radiance = rendering_.radiance[c](row, col);
          radiance += share * (seen[c] / seen[3] - radiance);
        }
      }
    }
  }

  // Returns whether any of it is glossy.
  bool TraceTile(cv::Point corner, FacetCache& facets) {
    const auto pixel_of = [&](int lane) {
      return corner + cv::Point(lane % kPatternPx, lane / kPatternPx);
    };
    std::array<const Material*, kPacketSize> coated;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const bool inside = pixel_of(lane).inside({{}, share_.size()});
      coated[lane] = inside ? coated_[rendering_.objects(pixel_of(lane))] : nullptr;
    }
    auto lanes = std::views::iota(0, kPacketSize) |
                 std::views::filter([&](int lane) { return coated[lane] != nullptr; });
    if (lanes.empty()) {
      return false;
    }
    const Eigen::Vector3f origin = world_from_camera_.translation();
    const auto direction_of = [&](cv::Point p) {
      return Eigen::Vector3f(world_from_camera_.linear() * (*rays_)(p.y, p.x));
    };
    const auto point_of = [&](cv::Point p) {
      return Eigen::Vector3f(origin + rendering_.depth_m(p) * direction_of(p));
    };
    // Only floors are glossy, so one normal serves the tile.
    const Eigen::Vector3f up =
        lit_.lit.scene.terrain.Normal(point_of(pixel_of(lanes.front())).head<2>().cast<double>())
            .cast<float>();

    RayPacket packet{};
    std::ranges::fill(packet.ray.tfar, -1);
    for (const int lane : lanes) {
      const cv::Point pixel = pixel_of(lane);
      const Material& material = *coated[lane];
      const Eigen::Vector3f in = direction_of(pixel).normalized();
      const float matt = coats_[2](pixel);
      const Eigen::Vector3f normal =
          (up + Eigen::Vector3f(coats_[0](pixel), coats_[1](pixel), 0)).normalized();
      const float roughness =
          material.roughness + Square(matt) * (Finish::kMattRoughness - material.roughness);
      const Eigen::Vector2f slope = roughness * slopes_[lane];
      const Eigen::Vector3f facet =
          (normal + Eigen::Vector3f(slope.x(), slope.y(), 0)).normalized();
      Eigen::Vector3f out = in - 2 * in.dot(facet) * facet;
      out -= 2 * std::min(out.dot(up), 0.0F) * up;  // What would enter the floor bounces again.
      // As for shadows, a relief does not hide itself.
      const float clearance_m =
          material.relief ? material.relief->high_m() - material.relief->low_m() : 2e-4F;
      packet.Set(lane, point_of(pixel) + clearance_m * up, out);
      share_(pixel_of(lane)) =
          material.gloss * (1 - matt) * Fresnel(std::max(-in.dot(normal), std::abs(in.dot(up))));
    }
    const Material& first = *coated[lanes.front()];
    const bool together = !first.relief && first.roughness < 0.06F;
    lit_.lit.rays.Intersect(packet, together ? Coherence::kTogether : Coherence::kScattered);
    Shades shades;
    const float spread = IsSharp(first) ? 1 : kPatternPx;
    Shade(lit_, facets, packet, {spread * pixel_spacing_[0], spread * pixel_spacing_[1]}, shades);
    for (const int lane : lanes) {
      const Rgb seen =
          Rgb(shades.radiance[0][lane], shades.radiance[1][lane], shades.radiance[2][lane]) +
          Glint(lit_.lit.scene.lighting, packet, lane, first.roughness);
      seen_(pixel_of(lane)) = {seen[0], seen[1], seen[2], 1};
    }
    return true;
  }

  const LitView& lit_;
  const Coats& coats_;
  Rendering& rendering_;
  std::shared_ptr<const PixelRays> rays_;
  Eigen::Isometry3f world_from_camera_;
  RaySpacing pixel_spacing_;
  cv::Mat1f share_;  // How much of each pixel is reflection.
  cv::Mat4f seen_;   // What its ray saw, and a weight of 1.
  std::array<Eigen::Vector2f, kPacketSize> slopes_;
  std::vector<const Material*> coated_ = {
      nullptr};  // By a pixel's object. Null if it is not glossy.
};

}  // namespace

void AddReflections(const LitView& lit, const View& view, const Coats& coats,
                    Rendering& rendering) {
  if (lit.lit.glossy) {
    Mirror(lit, view, coats, rendering).Apply();
  }
}

}  // namespace stepbench
