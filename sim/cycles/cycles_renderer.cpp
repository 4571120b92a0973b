#include "sim/cycles/cycles_renderer.h"

#include <atomic>
#include <list>
#include <mutex>

#include "core/os/parallel.h"
#include "sim/cycles/cycles_process.h"
#include "sim/cycles/lens_remap.h"
#include "sim/embree/embree_renderer.h"
#include "sim/image_lines.h"

namespace stepbench {
namespace {

// As many Blenders as there have been threads rendering at once.
class CyclesPool {
 public:
  explicit CyclesPool(BlenderOptions options) : options_(std::move(options)) {}

  // Each condition of a sweep has a factory, and they must not each keep Blenders waiting.
  [[nodiscard]] static std::shared_ptr<CyclesPool> For(const BlenderOptions& options) {
    static std::mutex mutex;
    static std::map<BlenderOptions, std::weak_ptr<CyclesPool>> pools;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<CyclesPool> pool = pools[options].lock();
    if (!pool) {
      pools[options] = pool = std::make_shared<CyclesPool>(options);
    }
    return pool;
  }

  // A Blender that throws is not given back, which ends it.
  [[nodiscard]] Rendering Render(const CyclesJob& job) {
    const std::shared_ptr<CyclesProcess> process = Take(job.scene_id);
    Rendering rendering = process->Render(job, std::max(1, ThreadCount() / BusyCount()));
    const std::scoped_lock lock(mutex_);
    idle_.push_back(process);
    return rendering;
  }

 private:
  // The idle one that has the scene, or else the one that has waited longest, or else a new one.
  [[nodiscard]] std::shared_ptr<CyclesProcess> Take(std::uint64_t scene_id) {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      all_.emplace_back(idle_.emplace_back(std::make_shared<CyclesProcess>(options_)));
    }
    const auto loaded = std::ranges::find(idle_, scene_id, &CyclesProcess::scene_id);
    std::shared_ptr<CyclesProcess> process = loaded != idle_.end() ? *loaded : idle_.front();
    idle_.remove(process);
    return process;
  }

  [[nodiscard]] int BusyCount() {
    const std::scoped_lock lock(mutex_);
    all_.remove_if([](const auto& process) { return process.expired(); });
    return static_cast<int>(all_.size() - idle_.size());
  }

  BlenderOptions options_;
  std::mutex mutex_;
  std::list<std::weak_ptr<CyclesProcess>> all_;
  std::list<std::shared_ptr<CyclesProcess>> idle_;
};

class CyclesRenderer final : public Renderer {
 public:
  CyclesRenderer(const Scene& scene, std::shared_ptr<CyclesPool> pool, int samples)
      : scene_(scene), pool_(std::move(pool)), samples_(samples) {}

  // Cycles takes depth and objects from its first sample, which goes through the pixel's centre.
  Rendering Render(const View& view, bool with_colour) override {
    const int samples = with_colour ? samples_ : 1;
    Rendering rendering = view.camera.Distorted() ? RenderDistorted(view, samples)
                                                  : pool_->Render({scene_, id_, view, samples});
    if (!with_colour) {
      rendering.radiance = {};
    }
    KeepThreads(scene_, view, rendering);
    return rendering;
  }

  // A matcher would take a path tracer's noise for the imagers'.
  cv::Mat1f RenderGrey(const View& view) override {
    if (!embree_) {
      embree_ = MakeEmbreeRenderer(scene_);
    }
    return embree_->RenderGrey(view);
  }

 private:
  [[nodiscard]] Rendering RenderDistorted(const View& view, int samples) {
    const View pinhole{CoveringPinhole(view.camera), view.world_from_camera, view.torches};
    const int each = 1 + (samples - 1) / (kPinholeFineness * kPinholeFineness);
    return RemapToLens(pool_->Render({scene_, id_, pinhole, each}), pinhole.camera, view.camera);
  }

  [[nodiscard]] static std::uint64_t NewId() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
  }

  const Scene& scene_;
  std::uint64_t id_ = NewId();
  std::shared_ptr<CyclesPool> pool_;
  int samples_;
  std::unique_ptr<Renderer> embree_;
};

}  // namespace

RendererFactory ConfigureCycles(Options options) {
  int samples = 16;
  BlenderOptions blender;
  options.Integer("samples", samples, {1, 65536}, "Paths that Cycles traces for each pixel");
  options.Text("blender", blender.program, "The Blender program: a name on PATH, or a path");
  options.Number("timeout_s", blender.timeout_s, {0.1, 86400}, "How long Blender may take a frame");
  if (options.Given("blender") && !FindProgram(blender.program)) {
    options.Refuse("blender",
                   "there is no such program. Give the path of Blender's executable, or install "
                   "it with `scripts/setup blender` and leave the key out");
  }
  RequireBlender(blender);
  return [samples, pool = CyclesPool::For(blender)](const Scene& scene) {
    return std::make_unique<CyclesRenderer>(scene, pool, samples);
  };
}

}  // namespace stepbench
