#include "bench/suite/recorded_world.h"

#include <regex>

#include "bench/fit/floor_pattern.h"
#include "bench/fit/studied_floor.h"
#include "bench/floors/things.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// A calibration file, or four numbers in a list or in a string.
void DeclareCamera(Options options, std::string_view name, std::string& field,
                   std::string_view help) {
  const Setting* given = options.Peek(name);
  if (given != nullptr && given->value.As<Value::List>() != nullptr) {
    std::array<double, 4> numbers = {};
    options.Numbers(name, numbers, {0, 1e5}, help);
    field = fmt::to_string(fmt::join(numbers, ","));
  } else if (given != nullptr && std::ranges::count(given->value.Text(), ',') < 3) {
    fs::path file;
    options.Path(name, file, help);
    field = file;
  } else {
    options.Text(name, field, help);
  }
}

void DeclareOptional(Options options, std::string_view name, std::optional<double>& field,
                     std::string_view help) {
  double number = 0;
  options.Number(name, number, {0, 1e6}, help);
  field = number > 0 ? std::optional(number) : std::nullopt;
}

RecordingOptions ConfigureRecordingOptions(Options options) {
  RecordingOptions given;
  DeclareCamera(options, "camera", given.camera, "A calibration file, or [fx, fy, cx, cy]");
  DeclareCamera(options, "depth_camera", given.depth_camera, "If depth has its own lens");
  options.Flag("rectified", given.rectified, "The calibration's P describes the images");
  DeclareOptional(options, "depth_scale", given.depth_scale, "Depth units a metre: 1000 for mm");
  const Setting* mount = options.Peek("mount");
  const auto* numbers = mount != nullptr ? mount->value.As<Value::List>() : nullptr;
  given.mount.resize(
      mount == nullptr ? 0 : std::clamp<std::size_t>(numbers ? numbers->size() : 0, 2, 5));
  options.Numbers("mount", given.mount, {-90, 90},
                  "Height and pitch down, and perhaps offset ahead, roll and yaw");
  options.Path("odometry", given.odometry, "The robot's poses");
  options.Path("camera_poses", given.camera_poses, "The camera's, in optical axes");
  options.Number("time_offset_s", given.time_offset_s, {-1e10, 1e10},
                 "Added to a frame's time to give the poses' time");
  DeclareOptional(options, "rate_hz", given.rate_hz, "Frames a second, if they have no times");
  options.Number("max_time_difference_s", given.max_time_difference_s, {0, 1},
                 "By which colour and depth may differ");
  return given;
}

// Messages about a recording name the options of the command line.
std::string InKeys(std::string message) {
  for (const auto& [option, key] : {std::pair("--(camera-poses)", "recording.camera_poses"),
                                    {"--(depth-(scale|camera))", "recording.depth_$2"},
                                    {"--(camera|mount|odometry|rectified)", "recording.$1"},
                                    {"--rate( HZ)?", "recording.rate_hz"},
                                    {"--time-offset", "recording.time_offset_s"},
                                    {"--max-time-difference", "recording.max_time_difference_s"}}) {
    message = std::regex_replace(message, std::regex(option), key);
  }
  return message;
}

// Colour cannot be given a step, so it is a drive on which every stop is false.
SceneGenerator WithoutStep(SceneGenerator scenes) {
  scenes.has_hazard = false;
  scenes.is_drive = true;
  scenes.tasks = {Task::kStepEdge, Task::kObstacle};
  scenes.make = [make = scenes.make](SceneRequest request) {
    request.control = true;
    Scene scene = make(request);
    scene.hazard.footprint.clear();
    return scene;
  };
  return scenes;
}

// Long enough to hold a trial, and for the sensor's errors to have changed.
int PassageLength(const StudiedFloor& floor, int trial_frames) {
  constexpr double kLeastS = 0.3;
  const int frames = floor.FrameCount();
  const double period_s = (floor.Time(frames - 1) - floor.Time(0)) / (frames - 1);
  return std::max(
      {2, trial_frames, cvCeil(kLeastS / std::max(period_s, 1e-3) - 1e-6), floor.frames_alike});
}

// The user's keys apply to the nearest preset, unless they name another.
DepthSensor OpticsOf(const StudiedFloor& floor, const Options& options) {
  Settings own;
  for (const Declaration& option : options.declarations()) {
    if (option.key.starts_with("rig.depth_sensor.") && options.Given(option.key)) {
      own.Set(*options.Peek(option.key));
    }
  }
  DepthSensor sensor = floor.nearest;
  DeclareDepthSensor(Options(own).Section("rig.depth_sensor"), sensor);
  return sensor;
}

Rig ConfigureRecordedRig(const Options& options, const StudiedFloor& floor, int frames) {
  const bool by_depth = floor.source().by_depth;
  Rig rig = ConfigureRig(options.Section("rig"));
  if (rig.motion.path != "still") {
    rig.motion.path = "straight";
  }
  if (rig.motion.frames == 0) {
    rig.motion.frames = TrialFrames(floor, frames);
  }
  if (by_depth && !options.Given("rig.depth")) {
    rig.depth = OpticsOf(floor, options);
  }
  rig.camera = floor.calibration().camera;
  rig.zone = floor.zone();
  rig.floor_reach_m.reset();
  rig.hazard_distance_m = floor.middle_m();
  return rig;
}

std::shared_ptr<const StudiedFloor> ConfigureFloor(const Options& options, std::string_view key,
                                                   std::string_view help) {
  FloorSource source{.options = ConfigureRecordingOptions(options.Section("recording"))};
  options.Section("scene").Path(key, source.path, help);
  std::string images = "depth";
  options.Section("recording")
      .Choice("images", images, {"depth", "colour"},
              "Steps are put into depth. Colour has none, and gives false stops alone");
  if (source.path.empty()) {
    return nullptr;
  }
  source.by_depth = images == "depth";
  source.range_m = RangeSetIn(options);
  try {
    return OpenFloor(source);
  } catch (const InputError& error) {
    throw InputError("{}", InKeys(error.what()));
  }
}

RecordedSpan ConfigureSpan(Options scene, const std::shared_ptr<const RecordedFloor>& floor) {
  std::array shares = {0.0, 1.0};
  scene.Numbers("span", shares, {0, 1}, "The part that is used, as shares of the frames");
  RecordedSpan span{floor, cvRound(shares[0] * floor->FrameCount())};
  span.count = cvRound(shares[1] * floor->FrameCount()) - span.first;
  if (span.count < 2) {
    scene.Refuse("span", "that leaves under two frames. Widen it, as to [0.5, 1].");
  }
  if (floor->source().by_depth && floor->SurveyOf(span.first, span.count).empty()) {
    throw InputError("no floor is visible in frames {} to {} of {}. Cut them out, or use others.",
                     span.first, span.first + span.count - 1, floor->source().path.string());
  }
  std::string fingerprint = floor->recording().Fingerprint();
  scene.Text("fingerprint", fingerprint, "Of the frames. Set it to be told if they change");
  if (fingerprint != floor->recording().Fingerprint()) {
    scene.Refuse("fingerprint",
                 "the recording's is another. Restore its frames, or drop this key.");
  }
  return span;
}

}  // namespace

// Few enough for a short recording to hold several. Motion needs more to show than depth does.
int TrialFrames(const RecordedFloor& floor, int frames) {
  return floor.source().by_depth ? std::clamp(frames / 12, 2, 30) : std::clamp(frames / 8, 8, 30);
}

std::optional<std::array<double, 2>> RangeSetIn(const Options& options) {
  const Setting* range = options.Peek("score.range_m");
  if (range == nullptr) {
    return std::nullopt;
  }
  Settings alone;
  alone.Set(*range);
  Zone zone;
  zone.DeclareRange(Options(alone).Section("score"));
  return zone.range_m;
}

Settings SettingsOf(const FloorSource& source) {
  Settings settings;
  const auto set = [&](const std::string& key, bool wanted, const Value& value) {
    if (wanted) {
      settings.Set({key, value, "the recording's options"});
    }
  };
  const RecordingOptions& given = source.options;
  Value::List mount;
  std::ranges::transform(given.mount, std::back_inserter(mount), [](double x) { return Value{x}; });
  set("recording.images", !source.by_depth, {std::string("colour")});
  set("recording.camera", !given.camera.empty(), {given.camera});
  set("recording.depth_camera", !given.depth_camera.empty(), {given.depth_camera});
  set("recording.rectified", given.rectified, {true});
  set("recording.depth_scale", given.depth_scale.has_value(), {given.depth_scale.value_or(0)});
  set("recording.mount", !mount.empty(), {mount});
  set("recording.odometry", !given.odometry.empty(), {given.odometry.string()});
  set("recording.camera_poses", !given.camera_poses.empty(), {given.camera_poses.string()});
  set("recording.time_offset_s", given.time_offset_s != 0, {given.time_offset_s});
  set("recording.rate_hz", given.rate_hz.has_value(), {given.rate_hz.value_or(0)});
  set("recording.max_time_difference_s", given.max_time_difference_s != kMaxTimeDifferenceS,
      {given.max_time_difference_s});
  return settings;
}

World ConfigureRecordedWorld(const Options& options, RecordedSpan& span) {
  const std::shared_ptr<const StudiedFloor> floor =
      ConfigureFloor(options, "recording", "A recording of a floor without a step");
  if (!floor) {
    return ConfigureWorld(options);
  }
  Options scene = options.Section("scene");
  span = ConfigureSpan(scene, floor);
  const Rig rig = ConfigureRecordedRig(options, *floor, span.count);
  const int trial_frames = rig.motion.path == "still" ? 1 : rig.motion.frames;
  span.passages = std::max(1, span.count / PassageLength(*floor, trial_frames));
  scene.Integer("passages", span.passages, {1, 1.0 * span.count},
                "Independent parts of that span, which intervals count in place of trials");
  World world = ConfigureWorld(options, rig);
  world.scenes = floor->source().by_depth ? world.scenes : WithoutStep(world.scenes);
  return world;
}

World ConfigureWorldAmongThings(const Options& options) {
  const auto floor = ConfigureFloor(options, "things_from",
                                    "A depth recording, whose walls and things join the scene");
  World world = ConfigureWorld(options);
  if (floor) {
    const RecordedSpan span = ConfigureSpan(options.Section("scene"), floor);
    if (!floor->source().by_depth) {
      options.Refuse("recording.images", "scene.things_from needs depth. Remove this key.");
    }
    world.scenes = AmongThings(world.scenes, floor->SurveyOf(span.first, span.count));
    double share = 0;
    options.Section("recording")
        .Number("pattern_share", share, {0, 1},
                "Measures rig.depth_sensor.pattern on this share of the frames, from the first");
    if (const FloorFrames frames = floor->SurveyOf(0, cvRound(share * floor->FrameCount()));
        !frames.empty()) {
      world.rig.depth.pattern = std::make_shared<FixedPattern>(
          FixedPattern::Of(MeasurePattern(frames, floor->zone(), world.rig.depth)));
    }
  }
  return world;
}

bool IsIdleOnRecording(const std::string& key) {
  static const std::regex of_use(
      R"(rig\.(path|speed_mps|rate_hz|frames|depth|depth_sensor\.)"
      R"((focal_px|baseline_m|lateral_.*|blur_px|flying_.*|edge_loss)))");
  return key.starts_with("rig.") && !std::regex_match(key, of_use);
}

void RefuseIdleKeys(const Condition& condition, const Options& options) {
  for (const Declaration& option : options.declarations()) {
    const Setting* given = options.Peek(option.key);
    const bool swept =
        std::ranges::any_of(condition, [&](auto& axis) { return axis.first == option.key; });
    if (given != nullptr && (swept || given->origin == "--set") && IsIdleOnRecording(option.key)) {
      options.Refuse(option.key,
                     "a recording has its own camera, mount and noise. To vary those, simulate the "
                     "rig that `stepbench fit` finds.");
    }
  }
}

void RequireImagesFor(DetectorPool& detector, const RecordedFloor& floor) {
  const Channels inputs = detector.Info().inputs;
  const bool lacks_colour = inputs.colour && !floor.recording().HasColour();
  if (lacks_colour || (inputs.depth && !floor.recording().HasDepth())) {
    throw InputError("{} reads {}, and {} has none. Choose another detector.", detector.name(),
                     lacks_colour ? "colour" : "depth", floor.source().path.string());
  }
  if (inputs.depth != floor.source().by_depth) {
    throw InputError(
        "{} reads {}depth, but the recording is played by its {}. Run detectors of the two kinds "
        "apart: steps are put into depth, and recording.images = \"colour\" counts false stops.",
        detector.name(), inputs.depth ? "" : "no ", inputs.depth ? "colour" : "depth");
  }
  if (!floor.source().by_depth && !detector.Info().stateless && !floor.playback().HasPoses() &&
      !detector.IsCommand()) {
    throw InputError("{} needs odometry, and {} has none. Set recording.odometry.", detector.name(),
                     floor.source().path.string());
  }
}

}  // namespace stepbench
