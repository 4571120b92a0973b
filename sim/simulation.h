#pragma once

#include <memory>
#include <vector>

#include "core/config/options.h"
#include "scenes/family.h"
#include "sim/known_sequence.h"
#include "sim/renderer.h"
#include "sim/rig.h"

namespace stepbench {

// Raised whenever the same suite and seed stop giving the same frames or truth.
inline constexpr int kSimulatorVersion = 2;

// All that decides a trial's frames and truth, apart from its random stream.
struct World {
  Rig rig;
  SceneGenerator scenes;
  RendererFactory make_renderer;
  Zone zone;
  double confirm_s = 0.2;
  double passable_below_m = 0;
};

// Reads [rig], [scene], [render] and [score].
[[nodiscard]] World ConfigureWorld(const Options& options);

// One trial, or its control. Frames are drawn when they are read, in any order.
class Simulation final : public KnownSequence {
 public:
  Simulation(const World& world, const SceneRequest& request);

  [[nodiscard]] int FrameCount() const override { return static_cast<int>(facts_.size()); }
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return world_.zone; }
  [[nodiscard]] SequenceTruth Truth() const override;
  [[nodiscard]] Capture Read(int index, Channels channels, bool with_truth) override;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Viewpoint ViewpointOf(int index, double after_s = 0) const;
  [[nodiscard]] Rendering Render(int index, bool with_colour);  // Before any sensor.

 private:
  void PlanFrames();
  [[nodiscard]] bool HazardEverEntersZone() const;

  World world_;
  Random random_;
  Scene scene_;
  Trajectory trajectory_;
  Calibration calibration_;
  std::vector<FrameFacts> facts_;
  bool skipped_over_ = false;
  std::vector<PlanarPose> odometry_;
  std::unique_ptr<Renderer> renderer_;
};

}  // namespace stepbench
