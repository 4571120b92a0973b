#include "sim/simulation.h"

namespace stepbench {

World ConfigureWorld(const Options& options) {
  World world{.rig = ConfigureRig(options.Section("rig"))};
  world.scenes = ConfigureScene(options.Section("scene"), world.rig.hazard_distance_m);
  world.make_renderer = ConfigureRenderer(options.Section("render"));
  world.zone = world.rig.zone;
  Options score = options.Section("score");
  world.zone.Declare(score);
  score.Number("confirm_s", world.confirm_s, {0, 10}, "How long a detection must last to count");
  return world;
}

Simulation::Simulation(const World& world, const SceneRequest& request)
    : world_(world),
      random_(request.random),
      scene_(world.scenes.make(request)),
      trajectory_(world.rig.mount, world.rig.motion, scene_.terrain, scene_.varied, random_),
      calibration_{world.rig.camera, trajectory_.base_from_camera()} {
  PlanFrames();
  std::vector<PlanarPose> poses;
  poses.reserve(facts_.size());
  for (const FrameFacts& facts : facts_) {
    poses.push_back(trajectory_.FloorPose(facts.time_s));
  }
  odometry_ =
      MeasureOdometry(poses, trajectory_.Time(1), world.rig.odometry, random_.Fork("odometry"));
}

// The camera drives until the hazard is nearer than the scored range, or passes out of sight.
void Simulation::PlanFrames() {
  constexpr int kMostFrames = 10000;
  const MotionOptions& motion = world_.rig.motion;
  const int most = motion.path == "still" ? 1 : kMostFrames;
  for (int index = 0; index < most; ++index) {
    const Sighting sighting = Sight(scene_.hazard.footprint, ViewpointOf(index), world_.zone);
    const double time_s = std::round(trajectory_.Time(index) * 1e6) / 1e6;  // As files hold it.
    if (index > 0) {
      const bool passed = sighting.distance_m ? *sighting.distance_m < world_.zone.range_m[0]
                                              : facts_.back().distance_m.has_value();
      if (passed || motion.speed_mps * time_s > scene_.hazard.distance_m) {
        break;
      }
    }
    facts_.push_back({time_s, sighting.in_zone, sighting.distance_m});
  }
  // The footprint decides the frames, which a control shares. An object's own outline is nearer.
  for (int index = 0; index < FrameCount(); ++index) {
    if (const auto nearest_m =
            Sight(scene_.hazard.outline, ViewpointOf(index), world_.zone).distance_m) {
      facts_[index].distance_m = nearest_m;
    }
  }
}

SequenceTruth Simulation::Truth() const {
  return {.frames = facts_,
          .height_m = scene_.hazard.height_m,
          .tasks = world_.scenes.tasks,
          .confirm_s = world_.confirm_s,
          .simulator_version = kSimulatorVersion};
}

Viewpoint Simulation::ViewpointOf(int index) const {
  return {.view = {world_.rig.camera, trajectory_.WorldFromCamera(index)},
          .forward_in_world = trajectory_.WorldFromBase(index).linear().col(0)};
}

Capture Simulation::Read(int index, Channels channels, bool with_truth) {
  if (!renderer_) {
    renderer_ = world_.make_renderer(scene_);
  }
  const Viewpoint viewpoint = ViewpointOf(index);
  const Intrinsics& camera = world_.rig.camera;
  const Rendering rendering = renderer_->Render(viewpoint.view, channels.colour);

  Capture capture{
      .frame = {.time_s = facts_[index].time_s,
                .odom_from_base = odometry_[index],
                .down_in_camera = -viewpoint.view.world_from_camera.linear().row(2).transpose()}};
  if (channels.colour) {
    const Random noise = random_.Fork("colour noise").Fork(index);
    capture.frame.colour = {Expose(rendering.radiance, world_.rig.colour, noise), camera};
  }
  if (channels.depth) {
    capture.frame.depth = DepthImage::Quantise(rendering.depth_m, camera);
  }
  if (with_truth) {
    capture.truth = MakeTruth(scene_, rendering, viewpoint, world_.zone);
    if (!facts_[index].scored) {
      capture.truth->target = 0;
    }
  }
  return capture;
}

}  // namespace stepbench
