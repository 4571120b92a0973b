#include "sim/embree/embree_renderer.h"

#include <cstring>

#include "core/os/parallel.h"
#include "sim/embree/reflections.h"
#include "sim/embree/shading.h"
#include "sim/image_lines.h"

namespace stepbench {
namespace {

constexpr int kTilePx = 4;  // A packet is a square of pixels.

// One view on its way to being a rendering.
class Canvas {
 public:
  Canvas(const Scene& scene, const RayScene& rays, const LitView* lit, const View& view)
      : scene_(scene),
        view_(view),
        rays_(rays),
        lit_(lit),
        pixel_rays_(RaysOf(view.camera)),
        size_(view.camera.Size()),
        origin_(view.world_from_camera.translation().cast<float>()),
        world_from_camera_(view.world_from_camera.linear().cast<float>()),
        pinhole_spacing_{world_from_camera_.col(0) / view.camera.fx_px,
                         world_from_camera_.col(1) / view.camera.fy_px},
        distorted_(view.camera.Distorted()) {
    out_.depth_m.create(size_);
    out_.objects.create(size_);
    if (lit != nullptr) {
      light_.create(size_);
      for (cv::Mat1f& plane : out_.radiance) {
        plane.create(size_);
      }
      for (cv::Mat1f& plane : coats_) {
        plane.create(lit->lit.glossy ? size_ : cv::Size());
      }
    }
  }

  [[nodiscard]] Rendering Draw() {
    const int bands = (size_.height + kTilePx - 1) / kTilePx;
    ParallelFor(bands, [this](int band) { TraceBand(band * kTilePx); });
    KeepThreads(scene_, view_, out_);
    if (lit_ != nullptr) {
      ParallelFor(bands, [this](int band) {
        (lit_->viewer == Viewer::kPicture ? SmoothEdges<8>(band * kTilePx)
                                          : SmoothEdges<4>(band * kTilePx));
      });
      AddReflections(*lit_, view_, coats_, out_);
    }
    return out_;
  }

 private:
  template <typename T>
  void StoreTile(const Lanewise<T>& values, cv::Point corner, cv::Mat_<T>& image) const {
    const int cols = std::min(kTilePx, size_.width - corner.x);
    for (int row = 0; row < std::min(kTilePx, size_.height - corner.y); ++row) {
      T* target = &image(corner.y + row, corner.x);
      if (cols == kTilePx) {  // A copy of fixed size is one instruction.
        std::memcpy(target, &values[row * kTilePx], sizeof(T) * kTilePx);
      } else {
        std::copy_n(&values[row * kTilePx], cols, target);
      }
    }
  }

  // A wide lens spreads its outer rays several times as far apart as its middle ones.
  [[nodiscard]] RaySpacing SpacingAt(cv::Point pixel) const {
    if (!distorted_) {
      return pinhole_spacing_;
    }
    const int row = std::min(pixel.y, size_.height - 2);
    const int col = std::min(pixel.x, size_.width - 2);
    const PixelRays& rays = *pixel_rays_;
    return {world_from_camera_ * (rays(row, col + 1) - rays(row, col)),
            world_from_camera_ * (rays(row + 1, col) - rays(row, col))};
  }

  // Directions have a camera z of 1, so the distance along a ray is its depth.
  void AimTile(cv::Point corner, RayPacket& packet) const {
    Lanewise<float> x;
    Lanewise<float> y;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const int row = std::min(corner.y + lane / kTilePx, size_.height - 1);
      const int col = std::min(corner.x + lane % kTilePx, size_.width - 1);
      x[lane] = pixel_rays_->x(row, col);
      y[lane] = pixel_rays_->y(row, col);
    }
    const Eigen::Matrix3f r = world_from_camera_;
    const Eigen::Vector3f origin = origin_;
    for (int lane = 0; lane < kPacketSize; ++lane) {
      const auto along = [&](int i) { return r(i, 0) * x[lane] + r(i, 1) * y[lane] + r(i, 2); };
      packet.Set(lane, origin, {along(0), along(1), along(2)});
    }
  }

  void TraceBand(int top) {
    std::optional<FacetCache> facets;
    if (lit_ != nullptr) {
      facets.emplace(lit_->lit);
    }
    RayPacket packet{};
    for (cv::Point corner(0, top); corner.x < size_.width; corner.x += kTilePx) {
      AimTile(corner, packet);
      rays_.Intersect(packet, Coherence::kTogether);
      Lanewise<float> depth_m;
      Lanewise<std::uint16_t> objects;
      for (int lane = 0; lane < kPacketSize; ++lane) {
        const float distance = packet.ray.tfar[lane];
        depth_m[lane] = packet.Hit(lane) ? distance : 0;
        objects[lane] = packet.hit.geomID[lane] + 1;  // A miss wraps round to 0.
      }
      StoreTile(depth_m, corner, out_.depth_m);
      StoreTile(objects, corner, out_.objects);
      if (facets) {
        Shades shades;
        Shade(*lit_, *facets, packet, SpacingAt(corner + cv::Point(kTilePx / 2, kTilePx / 2)),
              shades);
        StoreTile(shades.light, corner, light_);
        for (int c = 0; c < 3; ++c) {
          StoreTile(shades.radiance[c], corner, out_.radiance[c]);
          if (lit_->lit.glossy) {
            StoreTile(shades.coat[c], corner, coats_[c]);
          }
        }
      }
    }
  }

  // Leaves against the sky are all edge, and too far off for a matcher to measure.
  [[nodiscard]] bool IsWorthSmoothing(cv::Point pixel) const {
    const auto is_foliage = [&](cv::Point step) {
      const int id = (pixel + step).inside({{}, size_}) ? out_.objects(pixel + step) : 0;
      return id > 0 && scene_.objects[id - 1].foliage;
    };
    return lit_->viewer == Viewer::kPicture ||
           std::ranges::none_of(
               std::array<cv::Point, 5>{{{0, 0}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, is_foliage);
  }

  // The pixels that differ from a neighbour in their object, or sharply in their light.
  [[nodiscard]] std::vector<cv::Point> EdgePixels(int top) const {
    const int width = size_.width;
    std::vector<cv::Point> pixels;
    std::vector<int> on_edge(width);
    for (int row = top; row < std::min(top + kTilePx, size_.height); ++row) {
      std::ranges::fill(on_edge, 0);
      for (const cv::Point step : {cv::Point(-1, 0), {1, 0}, {0, -1}, {0, 1}}) {
        const int other_row = std::clamp(row + step.y, 0, size_.height - 1);
        const float* light = light_[row];
        const float* other_light = light_[other_row];
        const std::uint16_t* object = out_.objects[row];
        const std::uint16_t* other_object = out_.objects[other_row];
        for (int col = std::max(0, -step.x); col < width - std::max(0, step.x); ++col) {
          const float a = light[col];
          const float b = other_light[col + step.x];
          on_edge[col] |= static_cast<int>(object[col] != other_object[col + step.x]) |
                          static_cast<int>(std::abs(a - b) > 0.05F * (a + b));
        }
      }
      for (int col = 0; col < width; ++col) {
        if (on_edge[col] != 0 && IsWorthSmoothing({col, row})) {
          pixels.emplace_back(col, row);
        }
      }
    }
    return pixels;
  }

  template <int kEdgeSamples>
  void SmoothEdges(int top) {
    constexpr int kPixelsPerPacket = kPacketSize / kEdgeSamples;
    constexpr auto kRows =
        kEdgeSamples == 8 ? std::array{1, 4, 7, 2, 5, 0, 3, 6} : std::array{1, 3, 0, 2, 0, 0, 0, 0};
    const std::vector<cv::Point> pixels = EdgePixels(top);
    const auto pixel_of = [&](std::size_t i) { return pixels[std::min(i, pixels.size() - 1)]; };
    FacetCache facets(lit_->lit);
    RayPacket packet{};
    for (std::size_t first = 0; first < pixels.size(); first += kPixelsPerPacket) {
      for (int lane = 0; lane < kPacketSize; ++lane) {
        // No two samples share a row or a column, so a nearly level edge gets every shade.
        const cv::Point pixel = pixel_of(first + lane / kEdgeSamples);
        const float across = (lane % kEdgeSamples + 0.5F) / kEdgeSamples - 0.5F;
        const float down = (kRows[lane % kEdgeSamples] + 0.5F) / kEdgeSamples - 0.5F;
        const RaySpacing spacing = SpacingAt(pixel);
        packet.Set(lane, origin_,
                   world_from_camera_ * (*pixel_rays_)(pixel.y, pixel.x) + across * spacing[0] +
                       down * spacing[1]);
      }
      rays_.Intersect(packet, Coherence::kTogether);
      Shades shades;
      const RaySpacing spacing = SpacingAt(pixel_of(first));
      Shade(*lit_, facets, packet, {spacing[0] * 0.7F, spacing[1] * 0.7F}, shades);
      for (int i = 0; i < kPixelsPerPacket; ++i) {
        for (int c = 0; c < 3; ++c) {
          out_.radiance[c](pixel_of(first + i)) =
              Eigen::Array<float, kEdgeSamples, 1>(&shades.radiance[c][i * kEdgeSamples]).mean();
        }
      }
    }
  }

  const Scene& scene_;
  const View& view_;
  const RayScene& rays_;
  const LitView* lit_;  // Null when colour is not wanted.
  std::shared_ptr<const PixelRays> pixel_rays_;
  cv::Size size_;
  Eigen::Vector3f origin_;
  Eigen::Matrix3f world_from_camera_;
  RaySpacing pinhole_spacing_;
  bool distorted_;
  cv::Mat1f light_;
  Coats coats_;
  Rendering out_;
};

class EmbreeRenderer final : public Renderer {
 public:
  explicit EmbreeRenderer(const Scene& scene) : scene_(scene), rays_(scene) {}

  Rendering Render(const View& view, bool with_colour) override {
    return with_colour ? RenderLit(view, Viewer::kPicture)
                       : Canvas(scene_, rays_, nullptr, view).Draw();
  }

  cv::Mat1f RenderGrey(const View& view) override {
    auto [grey, green, blue] = RenderLit(view, Viewer::kMatcher).radiance;
    cv::add(green, blue, green);
    cv::addWeighted(grey, 1.0 / 3, green, 1.0 / 3, 0, grey);
    return grey;
  }

 private:
  Rendering RenderLit(const View& view, Viewer viewer) {
    const LitView lit(lit_ ? *lit_ : lit_.emplace(scene_, rays_), view, viewer);
    return Canvas(scene_, rays_, &lit, view).Draw();
  }

  const Scene& scene_;
  RayScene rays_;
  std::optional<LitScene> lit_;
};

}  // namespace

std::unique_ptr<Renderer> MakeEmbreeRenderer(const Scene& scene) {
  return std::make_unique<EmbreeRenderer>(scene);
}

RendererFactory ConfigureEmbree(Options /*options*/) { return MakeEmbreeRenderer; }

}  // namespace stepbench
