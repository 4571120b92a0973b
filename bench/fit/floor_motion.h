#pragma once

#include <vector>

#include "bench/fit/floor_tracks.h"

// How a camera moved over the floor, from the images alone. Lengths are in camera heights.
namespace stepbench {

struct Tilt {
  double pitch_down_rad = 0;
  double roll_rad = 0;
};

struct SeenMove {
  PlanarPose move;  // earlier_from_later, of the point on the floor under the camera.
  Tilt shake;       // How much more the later camera is tilted than the earlier one.
};

// Takes a later ray to where its point of the floor was seen earlier.
[[nodiscard]] Eigen::Matrix3d FloorWarp(const Tilt& tilt, const SeenMove& seen);

// How far a warp misses a track, in units of the focal length.
[[nodiscard]] inline Eigen::Vector2d Miss(const Eigen::Matrix3d& warp, const FloorTrack& track) {
  return (warp * track.later).hnormalized() - track.earlier.head<2>();
}

struct TrackedPair {
  const FramePair* frames = nullptr;
  std::vector<FloorTrack> tracks;
  SeenMove seen;
};

struct FloorMotion {
  Tilt tilt;
  std::vector<TrackedPair> pairs;

  // Moves the tilt and every pair's move to where the tracks say, as in a bundle adjustment. Tracks
  // that are then not of the floor are dropped, and so are all those of a pair that has few left.
  void Adjust(bool tilt_too);

  // Finds the time that a rolling shutter takes over the image, and takes it out of the tracks.
  // Left in, 15 ms of it would pass for 0.3 degrees of pitch.
  void RemoveReadout();

  // The tracks that a turn alone would not explain. Only those show a floor.
  [[nodiscard]] int TracksWithParallax() const;
};

}  // namespace stepbench
