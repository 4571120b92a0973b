#include "bench/fit/floor_motion.h"

#include "core/os/parallel.h"
#include "core/units.h"

namespace stepbench {
namespace {

// A pair's own five unknowns, and then the two of the tilt.
using Unknowns = Eigen::Matrix<double, 7, 1>;

Unknowns UnknownsOf(const Tilt& tilt, const SeenMove& seen) {
  return {seen.move.x_m,       seen.move.y_m,       seen.move.yaw_rad, seen.shake.pitch_down_rad,
          seen.shake.roll_rad, tilt.pitch_down_rad, tilt.roll_rad};
}

SeenMove MoveOf(const Unknowns& x) { return {{x[0], x[1], x[2]}, {x[3], x[4]}}; }

struct NormalEquations {
  Eigen::Matrix<double, 7, 7> left = decltype(left)::Zero();
  Unknowns right = Unknowns::Zero();
};

// Weighted so that a miss of much more than `scale_px` has little say.
NormalEquations Linearise(const TrackedPair& pair, const Tilt& tilt, double scale_px) {
  constexpr double kStep = 1e-6;
  constexpr double kUsualShakeRad = Radians(0.7);
  const double focal_px = pair.frames->camera().fx_px;
  const Unknowns x = UnknownsOf(tilt, pair.seen);
  std::array<Eigen::Matrix3d, 7> nudged;
  for (int i = 0; i < x.size(); ++i) {
    const Unknowns y = x + kStep * Unknowns::Unit(i);
    nudged[i] = FloorWarp({y[5], y[6]}, MoveOf(y));
  }
  const Eigen::Matrix3d warp = FloorWarp(tilt, pair.seen);
  NormalEquations equations;
  for (const FloorTrack& track : pair.tracks) {
    const Eigen::Vector2d miss_px = focal_px * Miss(warp, track);
    Eigen::Matrix<double, 2, 7> jacobian;
    for (int i = 0; i < x.size(); ++i) {
      jacobian.col(i) = (focal_px * Miss(nudged[i], track) - miss_px) / kStep;
    }
    const double weight = 1 / Square(1 + miss_px.squaredNorm() / Square(scale_px));
    equations.left += weight * jacobian.transpose() * jacobian;
    equations.right -= weight * jacobian.transpose() * miss_px;
  }
  equations.left.diagonal().head<3>().array() += 1;
  equations.left.diagonal().segment<2>(3).array() += 1 / Square(kUsualShakeRad);
  equations.right.segment<2>(3) -= x.segment<2>(3) / Square(kUsualShakeRad);
  return equations;
}

// One Gauss-Newton step. Each pair's own unknowns are eliminated first, by Schur's complement.
void StepTowardsTracks(FloorMotion& motion, double scale_px, bool tilt_too) {
  constexpr double kLongestStepRad = Radians(5);
  Eigen::Matrix2d left = Eigen::Matrix2d::Identity() / Square(kLongestStepRad);
  Eigen::Vector2d right = Eigen::Vector2d::Zero();
  std::vector<Eigen::Matrix<double, 5, 3>> solved;  // For the two tilts, and for the misses.
  for (const TrackedPair& pair : motion.pairs) {
    const auto [all_left, all_right] = Linearise(pair, motion.tilt, scale_px);
    Eigen::Matrix<double, 5, 3> sides;
    sides << all_left.topRightCorner<5, 2>(), all_right.head<5>();
    const auto& own = solved.emplace_back(all_left.topLeftCorner<5, 5>().inverse() * sides);
    left +=
        all_left.bottomRightCorner<2, 2>() - all_left.bottomLeftCorner<2, 5>() * own.leftCols<2>();
    right += all_right.tail<2>() - all_left.bottomLeftCorner<2, 5>() * own.col(2);
  }
  Eigen::Vector2d step =
      tilt_too ? Eigen::Vector2d(left.inverse() * right) : Eigen::Vector2d::Zero();
  step /= std::max(1.0, step.norm() / kLongestStepRad);
  for (std::size_t i = 0; i < solved.size(); ++i) {
    Unknowns x = UnknownsOf(motion.tilt, motion.pairs[i].seen);
    x.head<5>() += solved[i].col(2) - solved[i].leftCols<2>() * step;
    motion.pairs[i].seen = MoveOf(x);
  }
  motion.tilt = {motion.tilt.pitch_down_rad + step[0], motion.tilt.roll_rad + step[1]};
}

// A point that moves down the image is read later the second time, and so has moved for longer.
// Returns the motion as a global shutter would have seen it, and how badly that fits.
std::pair<FloorMotion, double> WithoutReadout(const FloorMotion& rolled, double readout_s) {
  const auto stretch = [&](const FramePair& frames, const FloorTrack& track) {
    const double rows = (track.later.y() - track.earlier.y()) * frames.camera().fy_px;
    return 1 + readout_s * rows / frames.camera().height_px /
                   std::max(readout_s, frames.times_s()[1] - frames.times_s()[0]);
  };
  FloorMotion motion = rolled;
  for (TrackedPair& pair : motion.pairs) {
    for (FloorTrack& track : pair.tracks) {
      track.earlier = track.later + (track.earlier - track.later) / stretch(*pair.frames, track);
    }
  }
  for (int step = 0; step < 4; ++step) {
    StepTowardsTracks(motion, 1, /*tilt_too=*/true);
  }
  double cost = 0;
  for (const auto& [frames, tracks, seen] : motion.pairs) {
    const Eigen::Matrix3d warp = FloorWarp(motion.tilt, seen);
    for (const FloorTrack& track : tracks) {
      const double miss_px = frames->camera().fx_px * Miss(warp, track).norm();
      cost += 1 - 1 / (1 + Square(miss_px * stretch(*frames, track)));
    }
  }
  return {motion, cost};
}

}  // namespace

Eigen::Matrix3d FloorWarp(const Tilt& tilt, const SeenMove& seen) {
  const auto level_from_camera = [&](double half) -> Eigen::Matrix3d {
    return Eigen::AngleAxisd(half * seen.shake.roll_rad, Eigen::Vector3d::UnitX()) *
           BaseFromCamera(1, tilt.pitch_down_rad + half * seen.shake.pitch_down_rad, tilt.roll_rad)
               .linear();
  };
  Eigen::Matrix3d moved = seen.move.Isometry().linear();
  moved.col(2) -=
      Eigen::Vector3d(seen.move.x_m, seen.move.y_m, 0);  // A ray falls by 1 to the floor.
  return level_from_camera(-0.5).transpose() * moved * level_from_camera(0.5);
}

void FloorMotion::Adjust(bool tilt_too) {
  constexpr double kOnFloorPx = 2;
  constexpr std::size_t kFewestTracks = 10;
  for (const double scale_px : {30.0, 15.0, 8.0, 5.0, 3.0, 3.0, 2.0, 2.0, 2.0, 2.0}) {
    StepTowardsTracks(*this, scale_px, tilt_too && scale_px < 10);
  }
  const Eigen::Vector3d down =
      -BaseFromCamera(1, tilt.pitch_down_rad, tilt.roll_rad).linear().row(2);
  for (TrackedPair& pair : pairs) {
    const Eigen::Matrix3d warp = FloorWarp(tilt, pair.seen);
    const std::size_t dropped = std::erase_if(pair.tracks, [&](const FloorTrack& track) {
      return !(pair.frames->camera().fx_px * Miss(warp, track).norm() < kOnFloorPx) ||
             down.dot(track.later) <= 0;
    });
    if (pair.tracks.size() < std::max(kFewestTracks, dropped / 2)) {
      pair.tracks.clear();
    }
  }
}

void FloorMotion::RemoveReadout() {
  constexpr double kUsualS = 0.015;
  constexpr double kLongestS = 0.04;
  std::array<double, 3> costs = {};
  ParallelFor(3, [&](int i) { costs[i] = WithoutReadout(*this, i * kUsualS).second; });
  const double bend = std::max(1e-9, costs[0] - 2 * costs[1] + costs[2]);
  const double readout_s =
      std::clamp(kUsualS * (1 + (costs[0] - costs[2]) / (2 * bend)), 0.0, kLongestS);
  *this = WithoutReadout(*this, readout_s).first;
}

int FloorMotion::TracksWithParallax() const {
  constexpr double kClearPx = 2;
  int count = 0;
  for (const auto& [frames, tracks, seen] : pairs) {
    const Eigen::Matrix3d turn = FloorWarp(tilt, {{.yaw_rad = seen.move.yaw_rad}, seen.shake});
    count += static_cast<int>(std::ranges::count_if(tracks, [&](const FloorTrack& track) {
      return frames->camera().fx_px * Miss(turn, track).norm() > kClearPx;
    }));
  }
  return count;
}

}  // namespace stepbench
