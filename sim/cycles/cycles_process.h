#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "core/os/blender.h"
#include "sim/renderer.h"

namespace stepbench {

struct CyclesJob {
  const Scene& scene;
  std::uint64_t scene_id;  // Not 0, and never that of another scene.
  View view;               // Without distortion.
  int samples;
};

// One Blender, which keeps its latest scene and every mesh and texture that is still alive here.
// It is of no further use once it has thrown.
class CyclesProcess {
 public:
  explicit CyclesProcess(const BlenderOptions& options);

  [[nodiscard]] std::uint64_t scene_id() const { return scene_id_; }
  [[nodiscard]] Rendering Render(const CyclesJob& job, int threads);

 private:
  class Upload;

  struct Asset {
    std::weak_ptr<const void> source;
    std::string name;
  };

  Blender blender_;
  std::uint64_t scene_id_ = 0;
  std::map<const void*, Asset> assets_;
  int assets_sent_ = 0;
};

}  // namespace stepbench
