#include "bench/fit/fitted_rig.h"

#include "core/median.h"
#include "core/units.h"
#include "sim/route.h"

namespace stepbench {
namespace {

// A fit does not know more digits than these.
Value Rounded(double number, int digits = 3) {
  return {std::stod(fmt::format("{:.{}g}", number, digits))};
}

Value ListOf(const auto& numbers, int digits) {
  Value::List list;
  for (const double number : numbers) {
    list.push_back(Rounded(number, digits));
  }
  return {list};
}

double RobustSpread(std::vector<double> values) {
  const double middle = Median(values);
  std::ranges::transform(values, values.begin(), [&](double x) { return std::abs(x - middle); });
  return 1.4826 * Median(values);
}

// Writes each finding as keys, and as a sentence.
class RigWriter {
 public:
  RigWriter(const Findings& findings, FittedRig& rig) : findings_(findings), rig_(rig) {}

  void Scene();
  void Camera();
  void Mount();
  void Sway(const FloorFrames& frames);
  void Sensor(const FittedSensor& fit);
  void Driving();
  void Errors(const FittedMotion& fit);
  void Exposure(const FittedMotion& fit);

 private:
  void Set(const std::string& key, const Value& value) {
    rig_.settings.Set({key, value, "the fit"});
  }
  void Set(const std::string& key, double number, double most = HUGE_VAL) {
    Set(key, Rounded(std::min(number, most)));
  }
  void Name(const std::string& key, const std::string& name) { Set(key, Value{name}); }

  const Findings& findings_;
  const StudiedFloor& floor_ = *findings_.floor;
  FittedRig& rig_;
};

void RigWriter::Scene() {
  Value::List detectors;
  for (const char* name : findings_.sensor ? std::vector{"level-jump", "plane-contour", "patch-cnn"}
                                           : std::vector{"parallax", "ipm-mrf", "flow-mrf"}) {
    detectors.push_back({std::string(name)});
  }
  Set("detectors", Value{detectors});
  if (constexpr double kBold = 4; findings_.motion && findings_.motion->contrast > kBold) {
    Name("scene.floor", "patterned");
  }
  const Zone& zone = floor_.zone();
  Set("scene.distance_m", (findings_.sensor ? 1.2 : 1.6) * zone.range_m[1], 20);
  Set("score.range_m",
      ListOf(std::array{std::max(zone.range_m[0], 0.3 * zone.range_m[1]), zone.range_m[1]}, 3));
  Set("score.region", ListOf(zone.region, 3));
}

void RigWriter::Camera() {
  const Intrinsics& camera = floor_.calibration().camera;
  Set("rig.resolution_px",
      Value{Value::List{{std::int64_t{camera.width_px}}, {std::int64_t{camera.height_px}}}});
  Set("rig.focal_px", Rounded(camera.fx_px, 7));
  Set("rig.pixel_aspect", Rounded(camera.fy_px / camera.fx_px, 7));
  Set("rig.centre_px", ListOf(std::array{camera.cx_px, camera.cy_px}, 7));
  if (camera.Distorted()) {
    Name("rig.lens", std::string(camera.Lens().name));
    Set("rig.distortion", ListOf(camera.Coefficients(), 9));
  }
}

void RigWriter::Mount() {
  const auto [height_m, pitch_deg, roll_deg] =
      findings_.sensor ? UsualAttitude(findings_.FramesWithFloor()) : findings_.motion->attitude;
  Set("rig.mount_height_m", Rounded(height_m, 4));
  Set("rig.pitch_down_deg", std::round(100 * pitch_deg) / 100);
  Set("rig.roll_deg", std::round(100 * roll_deg) / 100);
  rig_.found.push_back(fmt::format(
      "The camera is {:.3f} m high, {:.1f} degrees {} and rolled by {:.1f}.", height_m,
      std::abs(pitch_deg), pitch_deg < 0 ? "up" : "down", std::round(10 * roll_deg) / 10 + 0.0));
  if (findings_.motion && findings_.motion->odometry.shows_forward) {
    const double forward_m =
        findings_.motion->odometry.forward_m * height_m * findings_.motion->odometry.per_m;
    Set("rig.mount_forward_m", std::clamp(std::round(1000 * forward_m) / 1000, -1.0, 1.0));
    rig_.found.push_back(fmt::format("It is {:.3f} m ahead of the axle.", forward_m));
  } else {
    rig_.undetermined.emplace_back(
        "the camera's offset from the axle, which takes colour, poses and turns");
  }
}

// A hand changes the height too, and knows roughly how it is held. A chassis only shakes.
void RigWriter::Sway(const FloorFrames& frames) {
  std::vector<double> heights_m;
  std::vector<double> pitches_deg;
  std::array<std::vector<double>, 2> changes_deg = {{{0}, {0}}};
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Attitude now = Attitude::Of(frames[i]->floor->BaseFromCamera());
    heights_m.push_back(now.height_m);
    pitches_deg.push_back(now.pitch_down_deg);
    if (i > 0 && frames[i]->index == frames[i - 1]->index + 1) {
      const Attitude before = Attitude::Of(frames[i - 1]->floor->BaseFromCamera());
      changes_deg[0].push_back(now.pitch_down_deg - before.pitch_down_deg);
      changes_deg[1].push_back(now.roll_deg - before.roll_deg);
    }
  }
  if (RobustSpread(heights_m) > 0.01 * Median(heights_m) && RobustSpread(pitches_deg) > 1) {
    Set("rig.sway_m", std::numbers::sqrt3 * RobustSpread(heights_m), 0.4 * Median(heights_m));
    Set("rig.sway_deg", std::numbers::sqrt3 * RobustSpread(pitches_deg), 20);
  } else if (!findings_.motion) {
    Set("rig.pitch_jitter_deg", RobustSpread(changes_deg[0]), 5);
    Set("rig.roll_jitter_deg", RobustSpread(changes_deg[1]), 5);
  }
}

void RigWriter::Sensor(const FittedSensor& fit) {
  Name("rig.depth", fit.preset);
  Set("rig.distortion_error", 0);  // The warp holds what it does to depth.
  const auto declared = [](DepthSensor sensor) {
    const Options options;
    DeclareDepthSensor(options.Section("rig.depth_sensor"), sensor);
    return options.declarations();
  };
  const auto preset =
      declared(std::ranges::find(DepthPresets(), fit.preset, &DepthPreset::name)->sensor);
  for (std::size_t i = 0; const Declaration& option : declared(fit.sensor)) {
    if (option.value != preset[i++].value) {
      constexpr double kNegligible = 1e-6;
      const double number = option.value.Number().value();
      Set(option.key, number < kNegligible ? 0 : number);
    }
  }
  if (fit.preset == "ideal") {
    rig_.found.emplace_back("The depth has no noise but its rounding.");
    return;
  }
  const bool poor = std::abs(std::log(fit.twin_rms_m / fit.real_rms_m)) > std::log(1.3);
  rig_.found.push_back(
      fmt::format("The sensor is most like {}. The floor strays {:.1f} mm RMS from its plane, and "
                  "the twin's {:.1f}{}.",
                  fit.preset, 1000 * fit.real_rms_m, 1000 * fit.twin_rms_m,
                  poor ? ": a poor fit. Record more bare floor, from one height" : ""));
  rig_.undetermined.push_back(fmt::format(
      "what the sensor does at edges, its baseline, its limits of range, and how its noise divides "
      "between range and slant: these are {}'s, or near them",
      fit.preset));
  rig_.undetermined.emplace_back("what it does on other floors, and in other light");
  if (floor_.frames_alike == floor_.FrameCount()) {
    rig_.undetermined.emplace_back(
        "which errors are the sensor's and which this one patch of floor's, since the view never "
        "changes");
  }
}

void RigWriter::Driving() {
  const int last = findings_.frames - 1;
  if (!floor_.recording().timed()) {
    rig_.undetermined.emplace_back("the frame rate and the speed, since the frames have no times");
    return;
  }
  std::vector<double> periods_s;
  std::vector<double> speeds_mps;
  std::vector<double> turns_deg_per_s;
  for (int index = 0; index < last; ++index) {
    const std::array times_s = {floor_.Time(index), floor_.Time(index + 1)};
    const double period_s = periods_s.emplace_back(std::max(1e-6, times_s[1] - times_s[0]));
    const PlanarPose move = MoveBetween(floor_.playback(), times_s).value_or(PlanarPose());
    const double travel_m = std::hypot(move.x_m, move.y_m);
    if (std::abs(move.yaw_rad) > Radians(5) * period_s && travel_m < 0.1 * std::abs(move.yaw_rad)) {
      turns_deg_per_s.push_back(Degrees(std::abs(move.yaw_rad)) / period_s);
    } else if (travel_m > 0.01 * period_s) {
      speeds_mps.push_back(travel_m / period_s);
    }
  }
  Set("rig.rate_hz", std::max(0.5, 1 / Median(periods_s)), 120);
  if (speeds_mps.empty()) {
    rig_.undetermined.emplace_back("the speed, since no poses show any travel");
    return;
  }
  Set("rig.speed_mps", Median(speeds_mps), 10);
  Set("rig.speed_variation", 1.4 * RobustSpread(speeds_mps) / Median(speeds_mps), 0.8);
  if (10 * std::ssize(turns_deg_per_s) > last) {
    Name("rig.path", "stop-and-turn");
    Set("rig.turn_deg_per_s", Median(turns_deg_per_s), 720);
    const double turning_s = kUsualRunS * turns_deg_per_s.size() / speeds_mps.size();
    Set("rig.turn_deg", turning_s * Median(turns_deg_per_s) / 2, 35);
  }
}

void RigWriter::Errors(const FittedMotion& fit) {
  const MotionErrors& errors = fit.errors;
  const double frames = std::sqrt(fit.stride);  // Errors of odometry add up as a random walk.
  const bool rough = fit.misses.median_px > 1.5;
  Name("rig.tolerances", rough ? "hobby" : "consumer");
  Set("rig.pitch_jitter_deg", Degrees(errors.shake.pitch_down_rad), 5);
  Set("rig.roll_jitter_deg", Degrees(errors.shake.roll_rad), 5);
  Set("rig.wheel_slip", errors.slip * frames, 1);
  Set("rig.side_slip_m", errors.side_slip_m / frames, 0.1);
  Set("rig.yaw_noise_deg", Degrees(errors.yaw_rad) / frames, 10);
  Set("rig.clock_jitter_s", 0);  // The errors above hold it.
  const double lag_s = fit.odometry.lag_s;
  rig_.found.push_back(
      fmt::format("In {} pairs of frames, floor points warped by the poses{} miss by {:.1f} px, "
                  "and one in ten by {:.1f}.",
                  fit.pairs, lag_s == 0 ? "" : ", less their lag,",
                  fit.scale * fit.misses.median_px, fit.scale * fit.misses.p90_px));
  if (std::abs(fit.odometry.turn_scale - 1) > 0.03) {
    rig_.found.push_back(fmt::format("The robot turns {:.2f} times as far as its poses say.",
                                     fit.odometry.turn_scale));
  }
  if (fit.odometry.shows_lag) {
    Set("rig.odometry_lag_s", std::clamp(lag_s, -1.0, 1.0));
    rig_.found.push_back(
        lag_s == 0
            ? "The poses are on time."
            : fmt::format("The poses are {:.3f} s {}, which --time-offset {:.3f} would take out.",
                          std::abs(lag_s), lag_s > 0 ? "late" : "early",
                          floor_.source().options.time_offset_s + lag_s));
  } else {
    rig_.undetermined.emplace_back("the time offset, which takes changes of speed");
  }
  if (findings_.sensor) {
    const double ratio = UsualAttitude(findings_.FramesWithFloor()).height_m * fit.odometry.per_m;
    Set("rig.wheel_scale_error", std::abs(ratio - 1), 0.5);
    if (std::abs(ratio - 1) > 0.05) {
      rig_.found.push_back(
          fmt::format("By its depth, the robot goes {:.2f} times as far as its poses say. If its "
                      "wheels are not "
                      "that far off, check --depth-scale.",
                      ratio));
    }
  } else {
    rig_.found.push_back(fmt::format("`detect` takes this mount as {}.", MountOption(fit)));
    rig_.undetermined.emplace_back("the wheels' scale: any error in it is in the height too");
  }
  rig_.undetermined.push_back(
      fmt::format("the errors of the lens, blur, vignetting and the gyro's bias: these are {}'s",
                  rough ? "hobby" : "consumer"));
}

// The median gives the flicker. What the 95th percentile has beyond that is put down to jumps.
void RigWriter::Exposure(const FittedMotion& fit) {
  constexpr double kJumpChance = 0.2;
  const double median = Median(fit.exposure_changes_stops);
  const double p95 = RankedValue(fit.exposure_changes_stops, 0.95);
  const bool jumps = p95 > 3.5 * median;
  const double flicker = median / (jumps ? 1.17 : 0.954);
  Set("rig.colour.flicker_stops", flicker, 2);
  Set("rig.colour.jump_stops", jumps ? std::sqrt(Square(p95 / 1.63) - Square(flicker)) : 0, 2);
  Set("rig.colour.jump_chance", kJumpChance);
  rig_.found.push_back(fmt::format(
      "Exposure changes by {:.2f} stops a frame, and one time in twenty by {:.2f}.", median, p95));
}

}  // namespace

FittedRig::FittedRig(const Findings& findings) {
  RigWriter writer(findings, *this);
  writer.Scene();
  writer.Camera();
  writer.Mount();
  writer.Driving();
  if (findings.sensor) {
    writer.Sway(findings.FramesWithFloor());
    writer.Sensor(*findings.sensor);
  } else {
    undetermined.emplace_back("anything of depth, or whether there is a drop or a low step");
  }
  if (findings.motion) {
    writer.Errors(*findings.motion);
    writer.Exposure(*findings.motion);
  } else {
    undetermined.emplace_back(
        "the errors of odometry, timing and exposure, which take poses and a floor that can be "
        "followed in colour: these are consumer's");
  }
}

std::string FittedRig::Toml() const {
  std::string toml =
      "# A rig fitted to a recording. Run it, or include it in a suite of your own.\n";
  for (const std::string& sentence : found) {
    toml += fmt::format("# {}\n", sentence);
  }
  toml += "# The recording could not determine:\n";
  for (const std::string& item : undetermined) {
    toml += fmt::format("# - {}\n", item);
  }
  std::map<std::string, std::string> sections;
  for (const Setting& setting : settings.all()) {
    const std::size_t dot = setting.key.rfind('.');
    sections[dot == std::string::npos ? "" : setting.key.substr(0, dot)] +=
        fmt::format("{} = {}\n", setting.key.substr(dot + 1), setting.value.Toml());
  }
  for (const auto& [name, lines] : sections) {
    toml += name.empty() ? lines : fmt::format("\n[{}]\n{}", name, lines);
  }
  return toml;
}

}  // namespace stepbench
