#pragma once

#include "bench/fit/floor_motion.h"

// What squares the floor's motion in the images with the poses, and what is left over.
namespace stepbench {

struct OdometryFit {
  double per_m = 1;  // One over the camera's height. Negative if the poses run backwards.
  double forward_m = 0;
  double yaw_rad = 0;     // Of the camera, to the left.
  double turn_scale = 1;  // The true turn over the poses'.
  double lag_s = 0;
  bool shows_forward = false;  // It takes turns,
  bool shows_lag = false;      // and changes of speed.

  // What the camera should see of a move of the base.
  [[nodiscard]] SeenMove Expected(const PlanarPose& move) const;
};

[[nodiscard]] OdometryFit FitOdometry(const FloorMotion& motion, const Playback& playback);

// In the tracked images' pixels, over all tracks.
struct Misses {
  double median_px = 0;
  double p90_px = 0;
  double mean_px = 0;
  double motion_px = 0;  // The mean of how far they moved.
};

// Of the floor's points, when they are warped by the poses.
[[nodiscard]] Misses MissesOf(const FloorMotion& motion, const OdometryFit& fit,
                              const Playback& playback);

// Deviations from one pair of frames to the next.
struct MotionErrors {
  double slip = 0;
  double side_slip_m = 0;
  double yaw_rad = 0;
  Tilt shake;
};

// In a fit these trade off against each other, as the simulator's do not. They are therefore scaled
// together, until they would make points miss by as much as the real ones do.
[[nodiscard]] MotionErrors ErrorsOf(const FloorMotion& motion, const OdometryFit& fit,
                                    const Playback& playback);

}  // namespace stepbench
