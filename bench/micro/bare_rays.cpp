// Depth and labels beside their limit: Embree tracing the same rays and keeping nothing.

#include <benchmark/benchmark.h>

#include "bench/micro/side_by_side.h"
#include "core/os/parallel.h"
#include "sim/embree/ray_scene.h"

namespace stepbench {
namespace {

// One view's rays, aimed beforehand in squares of 4x4 pixels, and a watertight hierarchy.
class BareRays {
 public:
  BareRays(const Scene& scene, const View& view)
      : origin_(view.world_from_camera.translation().cast<float>()),
        bands_(view.camera.height_px / 4) {
    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    for (const Object& object : scene.objects) {
      Attach(*object.mesh);
    }
    rtcCommitScene(scene_.get());

    const auto rays = RaysOf(view.camera);
    const Eigen::Matrix3f world_from_camera = view.world_from_camera.linear().cast<float>();
    for (int top = 0; std::vector<Directions> & band : bands_) {
      for (int left = 0; left + 4 <= view.camera.width_px; left += 4) {
        Directions& directions = band.emplace_back();
        for (int lane = 0; lane < kPacketSize; ++lane) {
          directions.row(lane) = world_from_camera * (*rays)(top + lane / 4, left + lane % 4);
        }
      }
      top += 4;
    }
  }

  void Trace() const {
    ParallelFor(static_cast<int>(bands_.size()), [this](int band) {
      Lanewise<int> all;
      all.fill(-1);
      RayPacket packet{};
      std::ranges::fill(packet.ray.mask, ~0U);
      for (int lane = 0; lane < kPacketSize; ++lane) {
        packet.Set(lane, origin_, Eigen::Vector3f::Zero());
      }
      for (const Directions& directions : bands_[band]) {
        std::copy_n(&directions(0, 0), kPacketSize, packet.ray.dir_x);
        std::copy_n(&directions(0, 1), kPacketSize, packet.ray.dir_y);
        std::copy_n(&directions(0, 2), kPacketSize, packet.ray.dir_z);
        std::ranges::fill(packet.ray.tfar, std::numeric_limits<float>::infinity());
        std::ranges::fill(packet.hit.geomID, RTC_INVALID_GEOMETRY_ID);
        Intersect16(all.data(), scene_.get(), /*coherent=*/true, packet);
      }
    });
  }

 private:
  using Directions = Eigen::Matrix<float, kPacketSize, 3>;

  void Attach(const Mesh& mesh) {
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    CopyBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    CopyBuffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
  }

  std::shared_ptr<RTCDeviceTy> device_{rtcNewDevice(nullptr), rtcReleaseDevice};
  std::shared_ptr<RTCSceneTy> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
  Eigen::Vector3f origin_;
  std::vector<std::vector<Directions>> bands_;
};

// "render" is depth and each pixel's object. "frame" adds the 16-bit image and all of the truth.
void DepthAgainstBareRays(benchmark::State& state) {
  const World world = WorldOf({"rig.preset=handheld", "rig.depth=ideal"});
  for (int trial = 0; state.KeepRunning(); ++trial) {
    Simulation simulation(world, BenchmarkTrial(trial));
    const BareRays bare(simulation.scene(), simulation.ViewpointOf(0).view);
    const std::vector<Timing> times = LeastTimes(
        30, {[&] { bare.Trace(); }, [&] { benchmark::DoNotOptimize(simulation.Render(0, false)); },
             [&] { benchmark::DoNotOptimize(simulation.Read(0, {.depth = true}, true)); }});
    Average(state, "bare_ms", times[0].wall_ms);
    Average(state, "render_ms", times[1].wall_ms);
    Average(state, "frame_ms", times[2].wall_ms);
  }
  state.counters["render_share"] = state.counters["bare_ms"] / state.counters["render_ms"];
  state.counters["frame_share"] = state.counters["bare_ms"] / state.counters["frame_ms"];
}
BENCHMARK(DepthAgainstBareRays)->Iterations(6)->UseRealTime();

}  // namespace
}  // namespace stepbench
