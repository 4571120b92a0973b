#include "sim/embree/ray_scene.h"

#include <cstdlib>
#include <stdexcept>

#include <fmt/format.h>

#include "core/cache.h"
#include "core/os/parallel.h"

namespace stepbench {
namespace {

RTCDevice Device() {
  static RTCDeviceTy* const device =
      rtcNewDevice(std::getenv("STEPBENCH_AVX2") != nullptr ? "max_isa=avx2" : nullptr);
  return device;
}

// Fills the fields that are the same for all our rays, and says which lanes to trace.
Lanewise<int> Prepare(RayPacket& packet) {
  Lanewise<int> traced;
  for (int lane = 0; lane < kPacketSize; ++lane) {
    traced[lane] = packet.ray.tfar[lane] >= 0 ? -1 : 0;
    packet.ray.tnear[lane] = 0;
    packet.ray.time[lane] = 0;
    packet.ray.mask[lane] = ~0U;
    packet.ray.flags[lane] = 0;
    packet.hit.geomID[lane] = RTC_INVALID_GEOMETRY_ID;
  }
  return traced;
}

std::shared_ptr<RTCSceneTy> NewRobustScene() {
  std::shared_ptr<RTCSceneTy> scene(rtcNewScene(Device()), rtcReleaseScene);
  rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
  return scene;
}

RTCGeometry NewTriangles(const Mesh& mesh) {
  RTCGeometry geometry = rtcNewGeometry(Device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  CopyBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
  CopyBuffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
  return geometry;
}

RTCGeometry NewInstance(RTCScene shared, const Eigen::Affine3f& world_from_mesh) {
  RTCGeometry geometry = rtcNewGeometry(Device(), RTC_GEOMETRY_TYPE_INSTANCE);
  rtcSetGeometryInstancedScene(geometry, shared);
  rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT4X4_COLUMN_MAJOR, world_from_mesh.data());
  return geometry;
}

void GiveGeometry(RTCScene scene, RTCGeometry geometry, unsigned index) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene, geometry, index);
  rtcReleaseGeometry(geometry);
}

void BuildHierarchy(RTCScene scene) {
  rtcCommitScene(scene);
  if (const RTCError error = rtcGetDeviceError(Device()); error != RTC_ERROR_NONE) {
    throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
  }
}

std::shared_ptr<RTCSceneTy> SharedHierarchyOf(const std::shared_ptr<const Mesh>& mesh) {
  // There is room for as many objects as a scene can have. The cache is never destroyed, because
  // Embree's own statics may be gone by then.
  static auto& cache = *new Cache<std::shared_ptr<const Mesh>, std::shared_ptr<RTCSceneTy>>(65535);
  return *cache.Get(mesh, [&] {
    const std::shared_ptr<RTCSceneTy> scene = NewRobustScene();
    GiveGeometry(scene.get(), NewTriangles(*mesh), 0);
    // A thread that took on another trial while it waited would come to wait for itself.
    ParallelFor(1, [&](int) { BuildHierarchy(scene.get()); });
    return scene;
  });
}

Eigen::AlignedBox3f BoundsOfHierarchy(RTCScene scene) {
  RTCBounds box;
  rtcGetSceneBounds(scene, &box);
  return {Eigen::Vector3f(box.lower_x, box.lower_y, box.lower_z),
          Eigen::Vector3f(box.upper_x, box.upper_y, box.upper_z)};
}

}  // namespace

RayScene::RayScene(const Scene& scene) : scene_(NewRobustScene()) {
  for (unsigned index = 0; index < scene.objects.size(); ++index) {
    const Object& object = scene.objects[index];
    for (unsigned k = 0; const ReliefPatch& patch : object.patches) {
      const Eigen::Affine3f world_from_mesh = patch.world_from_mesh.cast<float>();
      GiveGeometry(scene_.get(), NewInstance(SharedHierarchyOf(patch.mesh).get(), world_from_mesh),
                   scene.objects.size() + patches_.size());
      patches_.push_back({world_from_mesh.inverse(), index, k++});
    }
    if (!object.patches.empty()) {
      instances_.resize(scene.objects.size());
      continue;
    }
    if (!object.world_from_mesh) {
      GiveGeometry(scene_.get(), NewTriangles(*object.mesh), index);
      continue;
    }
    const std::shared_ptr<RTCSceneTy> shared = SharedHierarchyOf(object.mesh);
    const Eigen::Affine3f world_from_mesh = object.world_from_mesh->cast<float>();
    GiveGeometry(scene_.get(), NewInstance(shared.get(), world_from_mesh), index);
    instances_.resize(scene.objects.size());
    instances_[index] = {world_from_mesh.linear(),
                         BoundsOfHierarchy(shared.get()).transformed(world_from_mesh)};
  }
  BuildHierarchy(scene_.get());
}

void RayScene::ResolvePatchHit(const Patch& patch, int lane, RayPacket& packet) {
  const RTCRay16& ray = packet.ray;
  const Eigen::Vector3f direction(ray.dir_x[lane], ray.dir_y[lane], ray.dir_z[lane]);
  const Eigen::Vector3f p =
      patch.mesh_from_world * (Eigen::Vector3f(ray.org_x[lane], ray.org_y[lane], ray.org_z[lane]) +
                               ray.tfar[lane] * direction);
  const bool second = p.y() > p.x();
  RTCHit16& hit = packet.hit;
  hit.geomID[lane] = patch.object;
  hit.primID[lane] = 2 * patch.index + (second ? 1 : 0);
  hit.u[lane] = second ? p.x() : p.x() - p.y();
  hit.v[lane] = second ? p.y() - p.x() : p.y();
  packet.height_m[lane] = p.z();

  // A blade has two fronts, and like all the relief it is lit from above.
  Eigen::Vector3f normal =
      (patch.mesh_from_world.linear().transpose() * packet.FaceNormal(lane)).normalized();
  normal *= normal.dot(direction) > 0 ? -1 : 1;
  hit.Ng_x[lane] = normal.x();
  hit.Ng_y[lane] = normal.y();
  hit.Ng_z[lane] = std::max(normal.z(), 0.25F);
}

// Embree reports a hit on an instance in the terms of the shared mesh.
void RayScene::ResolveInstanceHits(RayPacket& packet) const {
  RTCHit16& hit = packet.hit;
  packet.height_m = {};
  for (int lane = 0; lane < kPacketSize; ++lane) {
    if (!packet.Hit(lane) || hit.instID[0][lane] == RTC_INVALID_GEOMETRY_ID) {
      continue;
    }
    if (hit.instID[0][lane] >= instances_.size()) {
      ResolvePatchHit(patches_[hit.instID[0][lane] - instances_.size()], lane, packet);
    } else {
      hit.geomID[lane] = hit.instID[0][lane];
      const Eigen::Vector3f normal =
          (instances_[hit.geomID[lane]].world_from_mesh * packet.FaceNormal(lane)).normalized();
      hit.Ng_x[lane] = normal.x();
      hit.Ng_y[lane] = normal.y();
      hit.Ng_z[lane] = normal.z();
    }
  }
}

void RayScene::Intersect(RayPacket& packet, Coherence coherence) const {
  Intersect16(Prepare(packet).data(), scene_.get(), coherence == Coherence::kTogether, packet);
  if (!instances_.empty()) {
    ResolveInstanceHits(packet);
  }
}

void RayScene::Occlude(RayPacket& packet, Coherence coherence) const {
  const bool coherent = coherence == Coherence::kTogether;
  if (!coherent || instances_.empty()) {
    Occlude16(Prepare(packet).data(), scene_.get(), coherent, packet.ray);
    return;
  }
  // Embree 3.13's coherent occlusion test can loop for ever in a scene that has instances. Its
  // coherent search for the nearest hit does not, and is faster than the scattered test.
  Intersect16(Prepare(packet).data(), scene_.get(), coherent, packet);
  for (int lane = 0; lane < kPacketSize; ++lane) {
    packet.ray.tfar[lane] = packet.Hit(lane) ? -1 : packet.ray.tfar[lane];
  }
}

}  // namespace stepbench
