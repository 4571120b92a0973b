#include "sim/simulation.h"

#include "core/error.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

Scene MakeWorldScene(const World& world, SceneRequest request) {
  request.approach_angle_deg = world.rig.motion.ApproachAngleDeg(request.random);
  return world.scenes.make(request);
}

// The zone, stretched to hold as much of a distant hazard as it would hold of a near one.
Zone Reaching(Zone zone, double distance_m) {
  zone.range_m[1] += distance_m - zone.range_m[0];
  return zone;
}

// Unless the user sets it, the region holds the floor that the rig's preset holds, and all of the
// range and of the approach, wherever the camera has been moved or pointed.
void ConfigureRegion(const Options& score, World& world) {
  constexpr double kRoom = 1.4;  // An edge that is met at an angle runs on beyond its middle.
  if (const std::optional<double> preset_m = world.rig.floor_reach_m) {
    const double start_m = world.scenes.is_drive ? 0 : world.scenes.start_m.high;
    Rig steepest = world.rig;
    steepest.mount.pitch_down_deg += steepest.mount.sway_deg;
    steepest.mount.height_m -= steepest.mount.sway_m;
    world.zone.ReachFloorAt(std::max({*preset_m, kRoom * start_m, kRoom * world.zone.range_m[1]}),
                            steepest.Nominal());
  }
  world.zone.DeclareRegion(score);
}

void RefuseStartPastRange(const Options& options, const World& world) {
  const auto [nearest_m, farthest_m] = world.zone.range_m;
  if (!world.scenes.is_drive && world.scenes.start_m.low < nearest_m) {
    options.Refuse(
        options.Given("scene.distance_m") ? "scene.distance_m" : "score.range_m",
        fmt::format(
            "trials would start as near as {:.3g} m, already past the scored {:g} to {:g} m. "
            "Set scene.distance_m to about {:.2g}, or bring score.range_m nearer.",
            world.scenes.start_m.low, nearest_m, farthest_m,
            world.rig.motion.path == "still" || world.rig.motion.path == "turn"
                ? (nearest_m + farthest_m) / 2
                : 1.2 * farthest_m));
  }
}

}  // namespace

World ConfigureWorld(const Options& options) {
  World world{.rig = ConfigureRig(options.Section("rig"))};
  world.make_renderer = ConfigureRenderer(options.Section("render"));
  world.zone = world.rig.zone;
  Options score = options.Section("score");
  world.zone.DeclareRange(score);
  score.Number("confirm_s", world.confirm_s, {0, 10}, "How long a detection must last to count");
  score.Number("passable_below_m", world.passable_below_m, {0, 0.5},
               "The robot crosses lower steps, so finding one is a nuisance");
  // A turn on the spot comes no nearer, so it starts within range.
  const double middle_m = (world.zone.range_m[0] + world.zone.range_m[1]) / 2;
  world.scenes =
      ConfigureScene(options.Section("scene"),
                     world.rig.motion.path == "turn" ? middle_m : world.rig.hazard_distance_m);
  if (const std::string& path = world.rig.motion.path;
      world.scenes.is_drive && (path == "still" || path == "turn" || path == "curved")) {
    options.Refuse("rig.path", "a drive needs approach, straight, oblique or walk.");
  }
  RefuseStartPastRange(options, world);
  ConfigureRegion(score, world);
  return world;
}

Simulation::Simulation(const World& world, const SceneRequest& request)
    : world_(world),
      random_(request.random),
      scene_(MakeWorldScene(world, request)),
      trajectory_(world.rig.mount, world.rig.motion, scene_, random_),
      calibration_{world.rig.camera, trajectory_.believed_mount()} {
  PlanFrames();
  std::vector<PlanarPose> poses;
  poses.reserve(facts_.size());
  for (const FrameFacts& facts : facts_) {
    poses.push_back(trajectory_.FloorPose(facts.time_s - world.rig.odometry.lag_s));
  }
  odometry_ =
      MeasureOdometry(poses, trajectory_.Time(1), world.rig.odometry, random_.Fork("odometry"));
}

// The camera drives until the hazard is nearer than the scored range, or passes out of sight.
void Simulation::PlanFrames() {
  if (constexpr int kMostFrames = 20'000; trajectory_.FrameCount() > kMostFrames) {
    throw InputError(
        "a trial would have {} frames, but may have {}. Lower rig.rate_hz or scene.distance_m, or "
        "raise rig.speed_mps.",
        trajectory_.FrameCount(), kMostFrames);
  }
  for (int index = 0; index < trajectory_.FrameCount(); ++index) {
    const Sighting sighting = Sight(scene_.hazard.footprint, ViewpointOf(index), world_.zone);
    if (index > 0 && (sighting.distance_m ? *sighting.distance_m < world_.zone.range_m[0]
                                          : facts_.back().distance_m.has_value())) {
      break;
    }
    FrameFacts& facts = facts_.emplace_back(
        trajectory_.Time(index), sighting.in_zone || world_.scenes.is_drive, sighting.distance_m);
    facts.travelled_m = trajectory_.TravelledM(index);
    facts.distant = !facts.scored && sighting.distance_m > world_.zone.range_m[1] &&
                    Sight(scene_.hazard.footprint, ViewpointOf(index),
                          Reaching(world_.zone, *sighting.distance_m))
                        .in_zone;
  }
  skipped_over_ = std::ranges::none_of(facts_, &FrameFacts::scored) && HazardEverEntersZone();
  // The footprint decides the frames, which a control shares. An object's own outline is nearer.
  for (int index = 0; index < FrameCount(); ++index) {
    if (const auto nearest_m =
            Sight(scene_.hazard.outline, ViewpointOf(index), world_.zone).distance_m) {
      facts_[index].distance_m = nearest_m;
    }
  }
}

bool Simulation::HazardEverEntersZone() const {
  constexpr int kInstants = 500;
  for (int i = 1; i <= kInstants && trajectory_.duration_s() > 0; ++i) {
    const Viewpoint viewpoint = ViewpointOf(0, trajectory_.duration_s() * i / kInstants);
    if (Sight(scene_.hazard.footprint, viewpoint, world_.zone).in_zone) {
      return true;
    }
  }
  return false;
}

SequenceTruth Simulation::Truth() const {
  const std::optional<double> height_m = scene_.hazard.height_m;
  const auto [nearest_m, farthest_m] = world_.zone.range_m;
  return {.frames = facts_,
          .height_m = height_m,
          .has_hazard = world_.scenes.has_hazard,
          .tasks = world_.scenes.tasks,
          .confirm_s = world_.confirm_s,
          // The slack keeps a step of exactly that height, summed from its parts, a hazard.
          .passable = height_m && std::abs(*height_m) < world_.passable_below_m - 1e-9,
          .long_drive = world_.scenes.is_drive ? std::optional(LongDrive{farthest_m - nearest_m})
                                               : std::nullopt,
          .simulator_version = kSimulatorVersion,
          .moves = trajectory_.duration_s() > 0,
          .skipped_over = skipped_over_};
}

Viewpoint Simulation::ViewpointOf(int index, double after_s) const {
  const double time_s = trajectory_.Time(index) + after_s;
  return {.view = {world_.rig.camera, trajectory_.WorldFromCamera(index, after_s)},
          .forward_in_world = trajectory_.WorldFromBase(time_s).linear().col(0)};
}

Rendering Simulation::Render(int index, bool with_colour) {
  if (!renderer_) {
    renderer_ = world_.make_renderer(scene_);
  }
  return renderer_->Render(ViewpointOf(index).view, with_colour);
}

Capture Simulation::Read(int index, Channels channels, bool with_truth) {
  const Viewpoint viewpoint = ViewpointOf(index);
  const Intrinsics& camera = world_.rig.camera;
  const Rendering rendering = Render(index, channels.colour);

  Capture capture{.frame = {.time_s = facts_[index].time_s,
                            .odom_from_base = odometry_[index],
                            .down_in_camera = trajectory_.MeasuredDown(index)}};
  if (channels.colour) {
    const Random noise = random_.Fork("colour noise").Fork(index);
    const auto pose_after = std::bind_front(&Trajectory::WorldFromCamera, &trajectory_, index);
    capture.frame.colour = {world_.rig.colour.Photograph(rendering, camera, pose_after, noise),
                            camera};
  }
  if (channels.depth) {
    const double counts_per_m = world_.zone.range_m[1] > 10 ? 1000 : 5000;  // 16 bits must hold it.
    const Random noise = random_.Fork("depth noise").Fork(index);
    capture.frame.depth = DepthImage::Quantise(
        MeasureDepth(rendering, scene_.objects, camera, world_.rig.depth, noise), camera,
        counts_per_m);
  }
  if (with_truth) {
    capture.truth = MakeTruth(scene_, rendering, viewpoint, world_.zone);
    if (!facts_[index].scored) {
      capture.truth->target = 0;
    }
    if (facts_[index].distant) {
      const Zone reaching = Reaching(world_.zone, *facts_[index].distance_m);
      capture.truth->distant_target = MakeTruth(scene_, rendering, viewpoint, reaching).target;
    }
  }
  return capture;
}

}  // namespace stepbench
