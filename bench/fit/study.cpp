#include "bench/fit/fitted_rig.h"

namespace stepbench {
namespace {

std::optional<FittedMotion> FitMotionOf(Recording& recording, RecordingOptions options,
                                        double share, bool needed) {
  if (options.mount.empty()) {
    options.mount = {0.15, 20};  // Poses are read with some mount. The search tries others.
    options.depth_scale.reset();
  }
  Playback playback(recording, options, {"a fit to colour", {.colour = true}, true, needed}, {});
  if (needed) {
    RequireEnoughFrames(playback, recording.path());
  }
  return playback.HasPoses() ? FitMotion(playback, 0, cvRound(share * playback.FrameCount()))
                             : std::nullopt;
}

std::vector<double> MountOf(const Attitude& attitude, double forward_m) {
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
  return {rounded(attitude.height_m), rounded(attitude.pitch_down_deg), rounded(forward_m),
          rounded(attitude.roll_deg)};
}

Findings StudyColour(Recording& recording, FloorSource source, double share) {
  Findings findings{.motion = FitMotionOf(recording, source.options, share, /*needed=*/true)};
  if (!findings.motion) {
    throw InputError(
        "no floor is visible that could be followed through {}. It takes a floor with some texture "
        "in the lower part of the view, and a robot that drives forward. Check --camera and the "
        "poses too.",
        source.path.string());
  }
  source.by_depth = false;
  source.options.mount = MountOf(findings.motion->attitude, findings.motion->odometry.forward_m);
  findings.floor = OpenFloor(source);
  findings.frames = cvRound(share * findings.floor->FrameCount());
  return findings;
}

}  // namespace

Findings Study(FloorSource source, double share, std::string_view sensor) {
  Recording recording(source.path, source.options);
  if (!recording.HasDepth() || !source.by_depth) {
    return StudyColour(recording, source, share);
  }
  Findings findings{.floor = OpenFloor(source)};
  findings.frames = cvRound(share * findings.floor->FrameCount());
  const FloorFrames frames = findings.FramesWithFloor();
  if (frames.size() < 2) {
    throw InputError(
        "no floor is visible in the first {} frames of {}, which the fit uses. Cut them.",
        findings.frames, source.path.string());
  }
  findings.sensor = FitSensor(frames, findings.floor->zone(), sensor);
  if (recording.HasColour() && findings.floor->playback().HasPoses()) {
    const Attitude attitude = UsualAttitude(frames);
    source.options.mount = MountOf(attitude, 0);
    source.options.depth_scale.reset();
    findings.motion = FitMotionOf(recording, source.options, share, /*needed=*/false);
    const double ratio =
        findings.motion ? attitude.height_m / findings.motion->attitude.height_m : 1;
    if (std::abs(std::log(ratio)) > 0.3) {
      throw InputError(
          "the floor's motion in the images cannot be squared with the poses: by its depth, it "
          "moves {:.2g} times as far. Check --depth-scale, and the scale of the poses' travel.",
          ratio);
    }
  }
  return findings;
}

}  // namespace stepbench
