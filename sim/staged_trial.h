#pragma once

#include <memory>
#include <vector>

#include "sim/known_sequence.h"
#include "sim/world.h"

namespace stepbench {

// One trial, or its control, whose truth follows from a scene and the camera's way through it.
// Frames are made when they are read, in any order.
class StagedTrial : public KnownSequence {
 public:
  [[nodiscard]] int FrameCount() const final { return static_cast<int>(facts_.size()); }
  [[nodiscard]] const Calibration& calibration() const final { return calibration_; }
  [[nodiscard]] const Zone& zone() const final { return world_.zone; }
  [[nodiscard]] SequenceTruth Truth() const override;

  [[nodiscard]] KeepOutMap Map() const override;

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] virtual Viewpoint ViewpointOf(int index) const = 0;
  [[nodiscard]] Rendering Render(int index, bool with_colour);  // Before any sensor.

 protected:
  StagedTrial(const World& world, const SceneRequest& request);

  // Takes the times and the travel of the frames that there could be, and keeps those until the
  // hazard is nearer than the scored range, or has passed out of sight. With `closing`, it keeps
  // them until the robot reaches the hazard.
  void PlanFrames(const std::vector<FrameFacts>& offered, bool closing = false);
  // `usable` is empty, or marks the only pixels that may be scored.
  [[nodiscard]] FrameTruth TruthOf(int index, const Rendering& rendering,
                                   const cv::Mat1b& usable = {}) const;

  [[nodiscard]] Renderer& renderer();

  World world_;
  Random random_;
  Scene scene_;
  Calibration calibration_;
  std::vector<FrameFacts> facts_;

 private:
  [[nodiscard]] bool IsPassable() const;
  [[nodiscard]] Course CourseOfFrames() const;

  std::unique_ptr<Renderer> renderer_;
};

}  // namespace stepbench
