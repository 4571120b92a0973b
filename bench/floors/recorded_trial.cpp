#include "bench/floors/recorded_trial.h"

#include <opencv2/imgproc.hpp>

#include "bench/floors/injection.h"
#include "bench/floors/things.h"
#include "bench/scoring/overlay.h"

namespace stepbench {

RecordedTrial::RecordedTrial(const World& world, const SceneRequest& request, RecordedSpan span)
    : StagedTrial(world, request), span_(std::move(span)) {
  const MotionOptions& motion = world_.rig.motion;
  const int length = motion.path == "still" ? 1 : std::min(motion.frames, span_.count);
  first_ = FirstFrame(request.trial, length);
  std::vector<FrameFacts> offered;
  std::vector<bool> has_floor;
  for (int index = 0; index < length; ++index) {
    const auto seen = span_.floor->At(first_ + index);
    offered.push_back(Follow(*seen));
    has_floor.push_back(seen->floor || !span_.floor->source().by_depth);
    if (index > 0) {
      const auto place = [&](int i) { return viewpoints_[i].view.world_from_camera.translation(); };
      offered[index].travelled_m =
          offered[index - 1].travelled_m + (place(index) - place(index - 1)).head<2>().norm();
    }
  }
  PlanFrames(offered);
  for (int index = 0; index < FrameCount(); ++index) {
    facts_[index].scored &= has_floor[index];
    facts_[index].distant &= has_floor[index];
  }
}

// Trials take the passages in turn, and each time round they start a frame later.
int RecordedTrial::FirstFrame(int trial, int length) const {
  const auto start_of = [&](int passage) { return passage * span_.count / span_.passages; };
  const int passage = trial % span_.passages;
  const int starts = std::max(1, start_of(passage + 1) - start_of(passage) - length + 1);
  return span_.first +
         std::min(start_of(passage) + trial / span_.passages % starts, span_.count - length);
}

// Height and tilt come from each frame's own floor. Place and heading come from the poses or, if
// there are none, from the rig's speed.
FrameFacts RecordedTrial::Follow(const FloorFrame& seen) {
  const RecordedFloor& floor = *span_.floor;
  const MotionOptions& motion = world_.rig.motion;
  const Eigen::Isometry3d& told = floor.playback().calibration().base_from_camera;
  Eigen::Isometry3d level =
      seen.floor ? seen.floor->BaseFromCamera() : floor.calibration().base_from_camera;
  level.translation().x() = 0;
  const double time_s = floor.recording().timed() ? floor.Time(seen.index) - floor.Time(first_)
                                                  : (seen.index - first_) / motion.rate_hz;
  PlanarPose under_camera{.x_m = motion.speed_mps * time_s};
  if (const auto odom_from_base = floor.playback().PoseAt(floor.Time(seen.index))) {
    const Eigen::Isometry3d odom_from_camera = *odom_from_base * told;
    under_camera = PlanarPose::Of(odom_from_camera * Eigen::Isometry3d(level.linear().transpose()));
  }
  if (viewpoints_.empty()) {
    world_from_odom_ = under_camera.Isometry().inverse();
    calibration_ = {floor.calibration().camera,
                    Eigen::Translation3d(told.translation().x(), 0, 0) * level};
  }
  const Eigen::Isometry3d world_from_base = world_from_odom_ * under_camera.Isometry();
  viewpoints_.push_back(
      {{calibration_.camera, world_from_base * level}, world_from_base.linear().col(0)});
  return {.time_s = std::round(time_s * 1e6) / 1e6};  // As files hold it.
}

SequenceTruth RecordedTrial::Truth() const {
  SequenceTruth truth = StagedTrial::Truth();
  truth.passages = span_.passages;
  return truth;
}

// The recording's own walls and things are right to mark too.
KeepOutMap RecordedTrial::Map() const {
  KeepOutMap map = StagedTrial::Map();
  for (int index = 0; index < FrameCount(); ++index) {
    if (const auto seen = span_.floor->At(first_ + index); seen->floor) {
      const Object things{
          .mesh = std::make_shared<const Mesh>(ThingsIn(*seen->frame.depth, *seen->floor)),
          .world_from_mesh =
              viewpoints_[index].view.world_from_camera * seen->floor->BaseFromCamera().inverse()};
      KeepOutMap seen_now{cv::Mat1b::zeros(map.cells.size()), map.origin_m};
      seen_now.Add({.objects = {things}}, world_.rig.body.height_m);
      map.cells = cv::max(map.cells, seen_now.cells);
    }
  }
  return map;
}

Capture RecordedTrial::Read(int index, Channels channels, bool with_truth) {
  const auto seen = span_.floor->At(first_ + index);
  const Intrinsics& camera = calibration_.camera;
  Capture capture{seen->frame};
  Frame& frame = capture.frame;
  frame.time_s = facts_[index].time_s;
  if (!span_.floor->playback().HasPoses()) {
    frame.odom_from_base = PlanarPose{.x_m = facts_[index].travelled_m}.Quantised();
  }
  const bool stepped = scene_.hazard.height_m && seen->floor;
  const Rendering rendering = stepped || with_truth ? Render(index, false) : Rendering();
  cv::Mat1b usable = seen->floor ? seen->floor->parts == FloorView::kClear : cv::Mat1b();
  if (stepped) {
    Injected injected = InjectStep(*frame.depth, *seen->floor, rendering, world_.rig.depth,
                                   random_.Fork("depth noise"), index);
    frame.depth = std::move(injected.depth);
    usable = injected.usable;
  }
  if (with_truth) {
    capture.truth = TruthOf(index, rendering, usable);
  }

  if (channels.depth && !frame.depth) {
    frame.depth = {.counts = cv::Mat1w::zeros(camera.Size()), .camera = camera};
  }
  if (channels.colour && !frame.colour) {
    frame.colour = {DepthPicture(*frame.depth), camera};
  } else if (channels.colour && frame.colour->bgr.size() != camera.Size()) {
    cv::Mat3b resized;
    cv::resize(frame.colour->bgr, resized, camera.Size(), 0, 0, cv::INTER_AREA);
    frame.colour = {resized, camera};
  }
  return capture;
}

}  // namespace stepbench
