#include "sim/staged_trial.h"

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

}  // namespace

StagedTrial::StagedTrial(const World& world, const SceneRequest& request)
    : world_(world), random_(request.random), scene_(MakeWorldScene(world, request)) {}

void StagedTrial::PlanFrames(const std::vector<FrameFacts>& offered, bool closing) {
  const auto [nearest_m, farthest_m] = world_.zone.range_m;
  for (int index = 0; index < std::ssize(offered); ++index) {
    const Viewpoint viewpoint = ViewpointOf(index);
    const Sighting sighting = Sight(scene_.hazard.footprint, viewpoint, world_.zone);
    if (index > 0 &&
        (sighting.distance_m ? *sighting.distance_m < nearest_m
                             : facts_.back().distance_m.value_or(HUGE_VAL) <= farthest_m)) {
      if (!closing || !(sighting.distance_m > world_.rig.body.overhang_m)) {
        break;
      }
      facts_.push_back(offered[index]);
      facts_.back().distance_m = sighting.distance_m;
      facts_.back().closing = true;
      continue;
    }
    FrameFacts& facts = facts_.emplace_back(offered[index]);
    facts.scored = sighting.in_zone || world_.scenes.is_drive;
    facts.distance_m = sighting.distance_m;
    facts.distant =
        !facts.scored && sighting.distance_m > farthest_m &&
        Sight(scene_.hazard.footprint, viewpoint, Reaching(world_.zone, *sighting.distance_m))
            .in_zone;
  }
  // The footprint decides the frames, which a control shares. An object's own outline is nearer.
  for (int index = 0; index < FrameCount(); ++index) {
    if (const auto outline_m =
            Sight(scene_.hazard.outline, ViewpointOf(index), world_.zone).distance_m) {
      facts_[index].distance_m = outline_m;
    }
  }
}

SequenceTruth StagedTrial::Truth() const {
  const std::optional<double> height_m = scene_.hazard.height_m;
  const auto [nearest_m, farthest_m] = world_.zone.range_m;
  return {.frames = facts_,
          .height_m = height_m,
          .has_hazard = world_.scenes.has_hazard,
          .tasks = world_.scenes.tasks,
          .confirm_s = world_.confirm_s,
          .passable = IsPassable(),
          .long_drive = world_.scenes.is_drive ? std::optional(LongDrive{farthest_m - nearest_m})
                                               : std::nullopt,
          .simulator_version = kSimulatorVersion,
          .moves = facts_.size() > 1,
          .drawn = scene_.drawn,
          .course = CourseOfFrames()};
}

// The slack keeps a step of exactly that height, summed from its parts, a hazard.
bool StagedTrial::IsPassable() const {
  const std::optional<double> height_m = scene_.hazard.height_m;
  return height_m && std::abs(*height_m) < world_.passable_below_m - 1e-9;
}

Course StagedTrial::CourseOfFrames() const {
  Course course{.robot = world_.rig.body,
                .camera_forward_m = calibration_.base_from_camera.translation().x(),
                .all_keep_out = world_.all_keep_out};
  for (int index = 0; index < FrameCount(); ++index) {
    const auto [view, forward] = ViewpointOf(index);
    const Eigen::Vector3d base =
        view.world_from_camera * calibration_.base_from_camera.inverse().translation();
    course.frames.push_back({facts_[index].time_s,
                             facts_[index].travelled_m,
                             {base.x(), base.y(), std::atan2(forward.y(), forward.x())}});
  }
  const Hazard& hazard = scene_.hazard;
  for (const Eigen::Vector3d& p : hazard.outline.empty() ? hazard.footprint : hazard.outline) {
    if (hazard.height_m &&
        (p.head<2>().norm() < hazard.distance_m + 6 || hazard.footprint.size() < 20)) {
      course.hazard.emplace_back(p.head<2>());
    }
  }
  return course;
}

KeepOutMap StagedTrial::Map() const {
  const Course course = CourseOfFrames();
  KeepOutMap map =
      KeepOutMap::Around(course.frames, course.camera_forward_m + world_.zone.range_m[1]);
  map.Add(scene_, course.robot.height_m);
  return map;
}

Renderer& StagedTrial::renderer() {
  if (!renderer_) {
    renderer_ = world_.make_renderer(scene_);
  }
  return *renderer_;
}

Rendering StagedTrial::Render(int index, bool with_colour) {
  return renderer().Render(ViewpointOf(index).view, with_colour);
}

FrameTruth StagedTrial::TruthOf(int index, const Rendering& rendering,
                                const cv::Mat1b& usable) const {
  const Viewpoint viewpoint = ViewpointOf(index);
  FrameTruth truth = MakeTruth(scene_, rendering, viewpoint, world_.zone);
  if (IsPassable()) {
    truth.keep_out = (truth.labels == kBackdrop) | (truth.labels == kObstacle);
    for (int id = 1; const Object& object : scene_.objects) {
      if (const int own = id++; object.is_hazard) {
        truth.keep_out.setTo(0, rendering.objects == own);
      }
    }
  }
  if (!facts_[index].scored) {
    truth.target = 0;
  }
  if (facts_[index].distant) {
    const Zone reaching = Reaching(world_.zone, *facts_[index].distance_m);
    truth.distant_target = MakeTruth(scene_, rendering, viewpoint, reaching).target;
  }
  if (!usable.empty()) {
    const cv::Mat1b unusable = usable == 0;
    truth.labels.setTo(kBackdrop, unusable);
    truth.keep_out.setTo(255, unusable);
    for (cv::Mat image : std::initializer_list<cv::Mat>{truth.target, truth.lips, truth.scored,
                                                        truth.distant_target}) {
      image.setTo(0, unusable);
    }
  }
  return truth;
}

}  // namespace stepbench
