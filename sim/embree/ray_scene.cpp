#include "sim/embree/ray_scene.h"

#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

namespace stepbench {
namespace {

RTCDevice Device() {
  static RTCDeviceTy* const device = rtcNewDevice(nullptr);
  return device;
}

template <typename T>
void CopyBuffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                const std::vector<T>& items) {
  std::memcpy(rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), items.size()),
              items.data(), sizeof(T) * items.size());
}

RTCIntersectContext ContextFor(Coherence coherence) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (coherence == Coherence::kTogether) {
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  }
  return context;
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

}  // namespace

RayScene::RayScene(const Scene& scene) : scene_(rtcNewScene(Device()), rtcReleaseScene) {
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  for (unsigned index = 0; index < scene.objects.size(); ++index) {
    const Mesh& mesh = *scene.objects[index].mesh;
    RTCGeometry geometry = rtcNewGeometry(Device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    CopyBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    CopyBuffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene_.get(), geometry, index);
    rtcReleaseGeometry(geometry);
  }
  rtcCommitScene(scene_.get());
  if (const RTCError error = rtcGetDeviceError(Device()); error != RTC_ERROR_NONE) {
    throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
  }
}

void RayScene::Intersect(RayPacket& packet, Coherence coherence) const {
  RTCIntersectContext context = ContextFor(coherence);
  rtcIntersect16(Prepare(packet).data(), scene_.get(), &context, &packet);
}

void RayScene::Occlude(RayPacket& packet, Coherence coherence) const {
  RTCIntersectContext context = ContextFor(coherence);
  rtcOccluded16(Prepare(packet).data(), scene_.get(), &context, &packet.ray);
}

}  // namespace stepbench
