#pragma once

#include "bench/fit/odometry_fit.h"
#include "bench/floors/floor_view.h"

// What colour and poses together show of a robot.
namespace stepbench {

struct FittedMotion {
  int pairs = 0;     // Of frames, in which the floor could be followed.
  int stride = 1;    // How many frames apart they are.
  double scale = 1;  // The recording's pixels in one that was tracked.
  Attitude attitude;
  OdometryFit odometry;
  Misses misses;
  MotionErrors errors;
  std::vector<double> exposure_changes_stops;  // Their sizes.
  double contrast = 1;                         // Of the floor: see `FramePair`.
};

// Uses the frames from `first` up to `end`. There is nothing if the floor cannot be followed in
// them, as when the robot stands or the floor is blank. Poses that no mount explains are refused.
[[nodiscard]] std::optional<FittedMotion> FitMotion(Playback& playback, int first, int end,
                                                    int most_pairs = 150);

// Refuses a mount or poses that the floor's motion in some of the images contradicts. Otherwise it
// returns a sentence on how well they agree, which is empty if the robot does not move.
[[nodiscard]] std::string CheckFloorMotion(Playback& playback);

// As `detect` takes it.
[[nodiscard]] std::string MountOption(const FittedMotion& fit);

}  // namespace stepbench
