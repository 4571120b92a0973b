#pragma once

// Private to sim/embree/ and its benchmark.

#include <array>
#include <limits>
#include <memory>
#include <vector>

#include "scenes/scene.h"
#include "sim/embree/embree_version.h"

namespace stepbench {

inline constexpr int kPacketSize = 16;

template <typename T>
struct alignas(64) Lanewise : std::array<T, kPacketSize> {};

struct RayPacket : RTCRayHit16 {
  // A ray with a negative `reach` is not traced. Distances are in lengths of `direction`.
  void Set(int lane, const Eigen::Vector3f& origin, const Eigen::Vector3f& direction,
           float reach = std::numeric_limits<float>::infinity()) {
    ray.org_x[lane] = origin.x();
    ray.org_y[lane] = origin.y();
    ray.org_z[lane] = origin.z();
    ray.dir_x[lane] = direction.x();
    ray.dir_y[lane] = direction.y();
    ray.dir_z[lane] = direction.z();
    ray.tfar[lane] = reach;
  }

  [[nodiscard]] bool Hit(int lane) const { return hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID; }

  // Points out of the triangle that was hit, and is not of unit length.
  [[nodiscard]] Eigen::Vector3f FaceNormal(int lane) const {
    return {hit.Ng_x[lane], hit.Ng_y[lane], hit.Ng_z[lane]};
  }

  // Of a hit on a relief, from its mean level. It is set only in a scene that has one.
  Lanewise<float> height_m;
};

template <typename T>
void CopyBuffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                const std::vector<T>& items) {
  void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size());
  std::uninitialized_copy(items.begin(), items.end(), static_cast<T*>(buffer));
}

// Whether the rays of a packet travel together, which Embree can exploit.
enum class Coherence : bool { kScattered, kTogether };

// A scene's triangles in Embree, watertight. A hit's `geomID` is its index in `Scene::objects`.
// Shared meshes are built once and instanced, but their hits read like any other. A hit on a
// relief reads as one on the mesh that carries it, straight below or above.
class RayScene {
 public:
  explicit RayScene(const Scene& scene);

  void Intersect(RayPacket& packet, Coherence coherence) const;

  // Makes `tfar` negative for each ray that is blocked.
  void Occlude(RayPacket& packet, Coherence coherence) const;

  // A box in the world around an object that has a `world_from_mesh`.
  [[nodiscard]] const Eigen::AlignedBox3f& InstanceBounds(std::size_t object) const {
    return instances_[object].bounds;
  }

 private:
  struct Instance {
    Eigen::Matrix3f world_from_mesh;
    Eigen::AlignedBox3f bounds;
  };

  struct Patch {
    Eigen::Affine3f mesh_from_world;
    unsigned object = 0;
    unsigned index = 0;
  };

  void ResolveInstanceHits(RayPacket& packet) const;
  static void ResolvePatchHit(const Patch& patch, int lane, RayPacket& packet);

  std::shared_ptr<RTCSceneTy> scene_;
  std::vector<Instance> instances_;  // By object. Empty if the scene has none.
  std::vector<Patch> patches_;       // Their geometries are numbered on from the objects.
};

}  // namespace stepbench
