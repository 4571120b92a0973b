#include "sim/simulation.h"

#include "core/error.h"
#include "sim/depth/measure_depth.h"
#include "sim/depth/stereo_match.h"

namespace stepbench {
namespace {

std::vector<FrameFacts> FramesAlong(const Trajectory& trajectory) {
  if (constexpr int kMostFrames = 20'000; trajectory.FrameCount() > kMostFrames) {
    throw InputError(
        "a trial would have {} frames, but may have {}. Lower rig.rate_hz or scene.distance_m, or "
        "raise rig.speed_mps.",
        trajectory.FrameCount(), kMostFrames);
  }
  std::vector<FrameFacts> frames(trajectory.FrameCount());
  for (int index = 0; FrameFacts & frame : frames) {
    frame.time_s = trajectory.Time(index++);
    frame.travelled_m = trajectory.route().TravelledM(frame.time_s);
  }
  return frames;
}

// Whether `rig.frames` ended the trial before the hazard had crossed the scored range.
bool IsCutShort(const std::vector<FrameFacts>& facts, const MotionOptions& motion) {
  return std::ssize(facts) == motion.frames && !facts.back().closing;
}

}  // namespace

Simulation::Simulation(const World& world, const SceneRequest& request)
    : StagedTrial(world, request),
      true_camera_(world.rig.lens_errors.TrueCamera(world.rig.camera, random_.Fork("lens"))),
      trajectory_(world.rig.mount, world.rig.motion, scene_, random_) {
  calibration_ = {world.rig.camera, trajectory_.believed_mount()};
  PlanFrames(FramesAlong(trajectory_), /*closing=*/world.scenes.has_hazard && Travels());
  skipped_over_ = !IsCutShort(facts_, world.rig.motion) &&
                  std::ranges::none_of(facts_, &FrameFacts::scored) && HazardEverEntersZone();

  const OdometryOptions& odometry = world.rig.odometry;
  Random clock = random_.Fork("clock");
  std::vector<PlanarPose> poses;
  poses.reserve(facts_.size());
  for (const FrameFacts& facts : facts_) {
    const double lag_s = odometry.lag_s + odometry.clock_jitter_s * clock.Normal();
    poses.push_back(trajectory_.route().PoseAt(facts.time_s - lag_s));
  }
  odometry_ = MeasureOdometry(poses, trajectory_.Time(1), odometry, random_.Fork("odometry"));
}

bool Simulation::Travels() const {
  return trajectory_.route().TravelledM(trajectory_.route().duration_s()) > 0;
}

// In a trial that is cut short, the robot neither stops nor fails to.
std::vector<Waypoint> Simulation::Way() const {
  const Route& route = trajectory_.route();
  std::vector<Waypoint> way;
  if (Travels() && world_.scenes.has_hazard && !IsCutShort(facts_, world_.rig.motion)) {
    const double end_s = 1.2 * route.duration_s();
    for (const double time_s : EvenLines(0, end_s, std::max(0.05, end_s / 400))) {
      way.push_back({time_s, route.TravelledM(time_s), route.PoseAt(time_s)});
    }
  }
  return way;
}

bool Simulation::HazardEverEntersZone() const {
  constexpr int kInstants = 500;
  const double duration_s = trajectory_.route().duration_s();
  for (int i = 1; i <= kInstants && duration_s > 0; ++i) {
    const Viewpoint viewpoint = ViewpointAfter(0, duration_s * i / kInstants);
    if (Sight(scene_.hazard.footprint, viewpoint, world_.zone).in_zone) {
      return true;
    }
  }
  return false;
}

SequenceTruth Simulation::Truth() const {
  SequenceTruth truth = StagedTrial::Truth();
  truth.moves = trajectory_.route().duration_s() > 0;
  truth.skipped_over = skipped_over_;
  truth.course->way = Way();
  for (Waypoint& frame : truth.course->frames) {
    frame.pose = trajectory_.route().PoseAt(frame.time_s);
  }
  truth.drawn.emplace_back("depth_method", Value{world_.rig.depth.stereo ? "stereo" : "model"});
  return truth;
}

Viewpoint Simulation::ViewpointAfter(int index, double after_s) const {
  const double time_s = trajectory_.Time(index) + after_s;
  View view{true_camera_, trajectory_.WorldFromCamera(index, after_s)};
  if (scene_.lighting.dark && world_.rig.lamp_lux > 0) {
    view.torches.push_back({view.world_from_camera.cast<float>(),
                            static_cast<float>(world_.rig.lamp_lux / scene_.lighting.lux)});
  }
  return {.view = std::move(view),
          .forward_in_world = trajectory_.WorldFromBase(time_s).linear().col(0)};
}

InfraredPair Simulation::Infrared(int index) {
  return PhotographInfrared(renderer(), scene_.lighting, ViewpointOf(index).view, world_.rig.depth,
                            random_.Fork("infrared"), index);
}

Capture Simulation::Read(int index, Channels channels, bool with_truth) {
  const Rig& rig = world_.rig;
  const Rendering rendering = Render(index, channels.colour);
  Capture capture{.frame = {.time_s = facts_[index].time_s,
                            .odom_from_base = odometry_[index],
                            .down_in_camera = trajectory_.MeasuredDown(index)}};
  if (channels.colour) {
    const auto pose_after = std::bind_front(&Trajectory::WorldFromCamera, &trajectory_, index);
    capture.frame.colour = {rig.colour.Photograph(rendering, scene_.lighting, true_camera_,
                                                  pose_after, random_.Fork("colour noise"), index),
                            rig.camera};
  }
  if (channels.depth) {
    const double counts_per_m = world_.zone.range_m[1] > 10 ? 1000 : 5000;  // 16 bits must hold it.
    const Random noise = random_.Fork("depth noise");
    const cv::Mat1f depth_m =
        rig.depth.stereo
            ? MatchStereo(Infrared(index), true_camera_, rig.depth, noise, index)
            : MeasureDepth(rendering, scene_.objects, true_camera_, rig.depth, noise, index);
    capture.frame.depth = DepthImage::Quantise(depth_m, rig.camera, counts_per_m);
  }
  if (with_truth) {
    capture.truth = TruthOf(index, rendering);
  }
  return capture;
}

}  // namespace stepbench
