#pragma once

#include <array>
#include <vector>

#include "sim/embree/ambient.h"
#include "sim/embree/ray_scene.h"
#include "sim/embree/texture_pyramid.h"
#include "sim/renderer.h"

namespace stepbench {

// A material, made ready for vector code.
struct Look {
  std::shared_ptr<const TexturePyramid> texture;  // Either may be null.
  std::shared_ptr<const TexturePyramid> finish;
  std::array<Eigen::Vector3f, 2> texture_axes;  // Set with a finish.
};

// A scene with all that colour needs and depth does not.
struct LitScene {
  LitScene(const Scene& unlit, const RayScene& traced);

  const Scene& scene;
  const RayScene& rays;
  AmbientLight ambient;
  std::vector<Look> looks;  // One for each object.
  std::shared_ptr<const TexturePyramid> clouds;
  bool glossy = false;  // Whether anything is.
};

// A matcher sees through a blur and compares whole windows along rows, so its images can do with
// fewer rays than a picture.
enum class Viewer : bool { kPicture, kMatcher };

// A lit scene, and the lights that one view brings to it.
struct LitView {
  LitView(const LitScene& scene, const View& view, Viewer purpose);

  const LitScene& lit;
  Viewer viewer;
  std::vector<std::pair<Torch, std::shared_ptr<const TexturePyramid>>> torches;  // With slides.
};

// What varies linearly over one triangle.
struct Facet {
  enum Attribute : std::uint8_t { kU, kV, kNormal, kAmbient = kNormal + 3, kCount = kAmbient + 3 };
  using Attributes = std::array<float, kCount>;

  unsigned object = RTC_INVALID_GEOMETRY_ID;
  unsigned triangle = 0;
  Attributes at_corner;  // Then the changes along the two edges that leave that corner.
  Attributes along_first;
  Attributes along_second;
  std::array<Eigen::Vector3f, 2> uv_per_m;  // The gradients of u and of v in the world.
};

// Neighbouring pixels meet the same triangles, so each task remembers its latest facets.
class FacetCache {
 public:
  explicit FacetCache(const LitScene& lit) : lit_(lit) {}

  [[nodiscard]] const Facet& Get(unsigned object, unsigned triangle) {
    Facet& facet = facets_[(triangle + 37 * object) % facets_.size()];
    if (facet.object != object || facet.triangle != triangle) {
      facet = Make(object, triangle);
    }
    return facet;
  }

 private:
  [[nodiscard]] Facet Make(unsigned object, unsigned triangle) const;

  const LitScene& lit_;
  std::array<Facet, 128> facets_;
};

// How much a ray's direction changes from one sample to the next, across and down.
using RaySpacing = std::array<Eigen::Vector3f, 2>;

struct Shades {
  std::array<Lanewise<float>, 3> radiance;
  Lanewise<float> light;  // Green light before the texture: it jumps at creases and shadows.
  std::array<Lanewise<float>, 3> coat;  // What a finish adds to the normal's x and y; and its matt.
};

// Shades a packet that has been intersected.
void Shade(const LitView& view, FacetCache& facets, const RayPacket& packet,
           const RaySpacing& spacing, Shades& shades);

}  // namespace stepbench
