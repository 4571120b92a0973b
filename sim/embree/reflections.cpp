#include "sim/embree/reflections.h"

#include <cmath>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "core/units.h"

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

// Each pixel of a 4x4 tile sends one ray off a different microfacet, and a filter of that size then
// averages the sixteen. That blurs as a rough coat does, more with distance, and has no noise.
class Mirror {
 public:
  Mirror(const LitView& lit, const View& view, const Coats& coats, Rendering& rendering)
      : lit_view_(lit),
        lit_(lit.lit),
        coats_(coats),
        rendering_(rendering),
        rays_(RaysOf(view.camera)),
        world_from_camera_(view.world_from_camera.cast<float>()),
        spacing_{kPatternPx / view.camera.fx_px * world_from_camera_.linear().col(0),
                 kPatternPx / view.camera.fy_px * world_from_camera_.linear().col(1)},
        share_(cv::Mat1f::zeros(view.camera.Size())),
        seen_(cv::Mat4f::zeros(view.camera.Size())) {
    for (int lane = 0; lane < kPacketSize; ++lane) {
      slopes_[lane] = FacetSlope(lane);
    }
  }

  void Apply() {
    ParallelFor((share_.rows + kPatternPx - 1) / kPatternPx, [this](int band) {
      FacetCache facets(lit_);
      for (int left = 0; left < share_.cols; left += kPatternPx) {
        TraceTile({left, band * kPatternPx}, facets);
      }
    });
    const cv::Matx<float, 7, 1> tent(1, 2, 3, 4, 3, 2, 1);
    cv::sepFilter2D(seen_, seen_, -1, tent, tent);
    ParallelFor(share_.rows, [this](int row) {
      for (int col = 0; col < share_.cols; ++col) {
        for (int c = 0; c < 3 && share_(row, col) > 0; ++c) {
          float& radiance = rendering_.radiance[c](row, col);
          radiance += share_(row, col) * (seen_(row, col)[c] / seen_(row, col)[3] - radiance);
        }
      }
    });
  }

 private:
  [[nodiscard]] const Material* GlossyAt(cv::Point pixel) const {
    const int id = pixel.inside({{}, share_.size()}) ? rendering_.objects(pixel) : 0;
    const Material* material = id > 0 ? &lit_.scene.objects[id - 1].material : nullptr;
    return material != nullptr && material->gloss > 0 ? material : nullptr;
  }

  void TraceTile(cv::Point corner, FacetCache& facets) {
    const auto pixel_of = [&](int lane) {
      return corner + cv::Point(lane % kPatternPx, lane / kPatternPx);
    };
    const auto glossy = [&](int lane) { return GlossyAt(pixel_of(lane)) != nullptr; };
    auto lanes = std::views::iota(0, kPacketSize) | std::views::filter(glossy);
    if (lanes.empty()) {
      return;
    }
    const Eigen::Vector3f origin = world_from_camera_.translation();
    // Only floors are glossy, so one normal serves the tile.
    const auto direction_of = [&](cv::Point p) {
      return Eigen::Vector3f(world_from_camera_.linear() * (*rays_)(p.y, p.x));
    };
    const auto point_of = [&](cv::Point p) {
      return Eigen::Vector3f(origin + rendering_.depth_m(p) * direction_of(p));
    };
    const Eigen::Vector3f up =
        lit_.scene.terrain.Normal(point_of(pixel_of(lanes.front())).head<2>().cast<double>())
            .cast<float>();

    RayPacket packet{};
    std::ranges::fill(packet.ray.tfar, -1);
    for (const int lane : lanes) {
      const cv::Point pixel = pixel_of(lane);
      const Material& material = *GlossyAt(pixel);
      const Eigen::Vector3f in = direction_of(pixel).normalized();
      const float matt = coats_[2](pixel);
      const Eigen::Vector3f normal =
          (up + Eigen::Vector3f(coats_[0](pixel), coats_[1](pixel), 0)).normalized();
      const Eigen::Vector2f slope =
          std::lerp(material.roughness, Finish::kMattRoughness, Square(matt)) * slopes_[lane];
      const Eigen::Vector3f facet = (normal + Eigen::Vector3f(slope.x(), slope.y(), 0)).normalized();
      Eigen::Vector3f out = in - 2 * in.dot(facet) * facet;
      out -= 2 * std::min(out.dot(up), 0.0F) * up;  // What would enter the floor bounces again.
      packet.Set(lane, point_of(pixel) + 2e-4F * up, out);
      share_(pixel) = material.gloss * (1 - matt) * Fresnel(std::max(-in.dot(normal), std::abs(in.dot(up))));
    }
    lit_.rays.Intersect(packet, Coherence::kScattered);
    Shades shades;
    Shade(lit_view_, facets, packet, spacing_, shades);
    for (const int lane : lanes) {
      seen_(pixel_of(lane)) = {shades.radiance[0][lane], shades.radiance[1][lane],
                               shades.radiance[2][lane], 1};
    }
  }

  const LitView& lit_view_;
  const LitScene& lit_;
  const Coats& coats_;
  Rendering& rendering_;
  std::shared_ptr<const PixelRays> rays_;
  Eigen::Isometry3f world_from_camera_;
  RaySpacing spacing_;
  std::array<Eigen::Vector2f, kPacketSize> slopes_;
  cv::Mat1f share_;  // How much of each pixel is reflection.
  cv::Mat4f seen_;   // What its ray saw, and a weight of 1.
};

}  // namespace

void AddReflections(const LitView& lit, const View& view, const Coats& coats,
                    Rendering& rendering) {
  if (lit.lit.glossy) {
    Mirror(lit, view, coats, rendering).Apply();
  }
}

}  // namespace stepbench
