#include "bench/fit/motion_fit.h"

#include "core/median.h"
#include "core/os/parallel.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr int kFewestPairs = 4;
constexpr std::string_view kUnsquared =
    "the floor's motion in the images cannot be squared with the poses";

using PairList = std::vector<const FramePair*>;

struct MountGuess {
  Tilt tilt;
  OdometryFit odometry;
  double turn_scale = 1;
};

MountGuess GuessOf(const Eigen::Isometry3d& base_from_camera) {
  const Attitude attitude = Attitude::Of(base_from_camera);
  return {{Radians(attitude.pitch_down_deg), Radians(attitude.roll_deg)},
          {.per_m = 1 / attitude.height_m, .forward_m = base_from_camera.translation().x()}};
}

PairList Some(const std::vector<FramePair>& pairs, std::size_t most) {
  PairList some(std::min(most, pairs.size()));
  for (std::size_t i = 0; i < some.size(); ++i) {
    some[i] = &pairs[i * pairs.size() / some.size()];
  }
  return some;
}

TrackedPair Tracked(const FramePair& pair, const Tilt& tilt, const PlanarPose& guess) {
  return {&pair, pair.Track(BaseFromCamera(1, tilt.pitch_down_rad, tilt.roll_rad), guess), {guess}};
}

// Tracks from the poses' word. Where that finds no floor, shares of their move are tried too.
FloorMotion Follow(const PairList& pairs, const MountGuess& guess, const Playback& playback,
                   std::initializer_list<double> shares) {
  FloorMotion motion{guess.tilt, std::vector<TrackedPair>(pairs.size())};
  ParallelFor(static_cast<int>(pairs.size()), [&](int i) {
    PlanarPose told =
        MoveBetween(playback, pairs[i]->times_s(), guess.odometry.lag_s).value_or(PlanarPose());
    told.yaw_rad *= guess.turn_scale;
    const auto [x, y, yaw_rad] = guess.odometry.Expected(told).move;
    for (const double share : shares) {
      motion.pairs[i] = Tracked(*pairs[i], guess.tilt, {share * x, share * y, share * yaw_rad});
      FloorMotion alone{guess.tilt, {motion.pairs[i]}};
      if (shares.size() > 1 && (alone.Adjust(/*tilt_too=*/false), !alone.pairs[0].tracks.empty())) {
        break;
      }
    }
  });
  return motion;
}

// Tracks again from the moves that were found, which makes the warp, and so the tracks, truer.
void Polish(FloorMotion& motion) {
  std::erase_if(motion.pairs, [](const TrackedPair& pair) { return pair.tracks.empty(); });
  ParallelFor(static_cast<int>(motion.pairs.size()), [&](int i) {
    motion.pairs[i] = Tracked(*motion.pairs[i].frames, motion.tilt, motion.pairs[i].seen.move);
  });
  motion.Adjust(/*tilt_too=*/true);
  std::erase_if(motion.pairs, [](const TrackedPair& pair) { return pair.tracks.empty(); });
}

// The poses only seed the tracking, so the winner owes nothing to their being right.
FloorMotion SearchMounts(const PairList& pairs, const Playback& playback) {
  std::vector<MountGuess> guesses = {GuessOf(playback.calibration().base_from_camera)};
  for (const double pitch_deg : {-8, 8, 22, 38, 55}) {
    for (const double per_m : {14.0, 7.0, 3.0, 1.0, -6.0}) {
      guesses.push_back({{Radians(pitch_deg)}, {.per_m = per_m}});
    }
    guesses.push_back({{Radians(pitch_deg)}, {.per_m = 10}, /*turn_scale=*/-1});
  }
  std::vector<FloorMotion> motions(guesses.size());
  ParallelFor(static_cast<int>(guesses.size()), [&](int i) {
    motions[i] = Follow(pairs, guesses[i], playback, {1});
    motions[i].Adjust(/*tilt_too=*/true);
  });
  FloorMotion best = std::ranges::max(motions, {}, &FloorMotion::TracksWithParallax);
  Polish(best);
  return best;
}

bool ShowsFloor(const FloorMotion& motion) {
  const auto followed =
      std::ranges::count_if(motion.pairs, [](auto& p) { return !p.tracks.empty(); });
  return followed >= kFewestPairs && motion.TracksWithParallax() >= 10 * kFewestPairs;
}

bool IsFarOff(const Misses& misses) {
  return misses.mean_px > 2 && misses.mean_px > 0.45 * misses.motion_px;
}

void RefuseUnexplained(const FittedMotion& fit) {
  const OdometryFit& odometry = fit.odometry;
  std::string cause;
  if (IsFarOff(fit.misses) && std::abs(odometry.turn_scale - 1) < 0.3) {
    cause = fmt::format(
        "at best, points that move {:.0f} px miss by {:.0f}. Check that the poses are of this "
        "recording, and --time-offset and --rate",
        fit.scale * fit.misses.motion_px, fit.scale * fit.misses.mean_px);
  } else if (odometry.per_m < 0) {
    cause = "it moves forward where they go back. Negate their travel, or reverse the frames";
  } else if (odometry.per_m < 1 / 3.0 || odometry.per_m > 100) {
    cause = fmt::format("the camera would be {:.2g} m high. Check the unit of their lengths",
                        1 / odometry.per_m);
  } else if (std::abs(odometry.turn_scale - 1) >= 0.3) {
    cause = fmt::format(
        "it turns {:.2g} times as far as they do. Check the unit and the sign of their yaw, the "
        "wheelbase, and the focal length in --camera",
        odometry.turn_scale);
  }
  if (!cause.empty()) {
    throw InputError("{}: {}.", kUnsquared, cause);
  }
}

}  // namespace

std::optional<FittedMotion> FitMotion(Playback& playback, int first, int end, int most_pairs) {
  constexpr std::size_t kScouts = 10;
  const FramePairs frames = PairsInMotion(playback, first, end, most_pairs);
  if (std::ssize(frames.pairs) < kFewestPairs) {
    return std::nullopt;
  }
  FloorMotion motion = SearchMounts(Some(frames.pairs, kScouts), playback);
  for (const std::size_t count : {3 * kScouts, frames.pairs.size()}) {
    if (!ShowsFloor(motion)) {
      return std::nullopt;
    }
    const OdometryFit odometry = FitOdometry(motion, playback);
    motion = Follow(Some(frames.pairs, count), {motion.tilt, odometry, odometry.turn_scale},
                    playback, {1, 0.5, 1.5, 0, -1});
    motion.Adjust(/*tilt_too=*/true);
  }
  Polish(motion);
  if (!ShowsFloor(motion)) {
    return std::nullopt;
  }

  motion.RemoveReadout();
  FittedMotion fit{.pairs = static_cast<int>(motion.pairs.size()),
                   .stride = frames.stride,
                   .scale = playback.colour_camera().fx_px / frames.pairs.front().camera().fx_px,
                   .odometry = FitOdometry(motion, playback)};
  fit.attitude = {1 / fit.odometry.per_m, Degrees(motion.tilt.pitch_down_rad),
                  Degrees(motion.tilt.roll_rad)};
  fit.misses = MissesOf(motion, fit.odometry, playback);
  if (constexpr double kLeastMotionPx = 3;
      fit.misses.motion_px < kLeastMotionPx && IsFarOff(fit.misses)) {
    return std::nullopt;  // What was followed is far away, and no floor.
  }
  RefuseUnexplained(fit);
  fit.errors = ErrorsOf(motion, fit.odometry, playback);
  std::vector<double> contrasts;
  for (const TrackedPair& pair : motion.pairs) {
    std::vector<double> stops(pair.tracks.size());
    std::ranges::transform(pair.tracks, stops.begin(), &FloorTrack::brighter_stops);
    fit.exposure_changes_stops.push_back(std::abs(Median(stops)));
    contrasts.push_back(pair.frames->Contrast());
  }
  fit.contrast = Median(contrasts);
  return fit;
}

std::string CheckFloorMotion(Playback& playback) {
  constexpr int kPairs = 16;
  const FramePairs frames = PairsInMotion(playback, 0, playback.FrameCount(), kPairs);
  if (std::ssize(frames.pairs) < kFewestPairs) {
    return "";
  }
  const MountGuess given = GuessOf(playback.calibration().base_from_camera);
  FloorMotion motion = Follow(Some(frames.pairs, kPairs), given, playback, {1});
  motion.Adjust(/*tilt_too=*/false);
  const Misses misses = MissesOf(motion, given.odometry, playback);
  const double scale = playback.colour_camera().fx_px / frames.pairs.front().camera().fx_px;
  std::string agreement =
      fmt::format("Floor points that move {:.0f} px miss by {:.1f} when warped by the poses.",
                  scale * misses.motion_px, scale * misses.mean_px);
  const auto followed =
      std::ranges::count_if(motion.pairs, [](auto& p) { return !p.tracks.empty(); });
  if (followed + 1 >= std::ssize(motion.pairs) && misses.mean_px < 0.5 + 0.12 * misses.motion_px) {
    return agreement;
  }

  const std::optional<FittedMotion> fit = FitMotion(playback, 0, playback.FrameCount(), 2 * kPairs);
  if (!fit) {
    return "The floor could not be followed in the images, so the poses were not checked by them.";
  }
  const std::string remedy = fmt::format(
      "{}{}", MountOption(*fit),
      fit->odometry.lag_s == 0
          ? ""
          : fmt::format(", with {:+.3f} s added to --time-offset", fit->odometry.lag_s));
  const double height_ratio = fit->odometry.per_m / given.odometry.per_m;
  if (std::abs(std::log(height_ratio)) > 0.3 ||
      std::abs(fit->attitude.pitch_down_deg - Degrees(given.tilt.pitch_down_rad)) > 8 ||
      (IsFarOff(misses) && misses.mean_px > 2 * fit->misses.mean_px)) {
    throw InputError(
        "{} and the mount. They would agree at {}. If the mount is right, check the scale of the "
        "poses' travel.",
        kUnsquared, remedy);
  }
  if (misses.mean_px > 1.5 * fit->misses.mean_px) {
    agreement +=
        fmt::format(" That cannot be squared with the images as well as {} can: {:.1f} px.", remedy,
                    scale * fit->misses.mean_px);
  }
  return agreement;
}

std::string MountOption(const FittedMotion& fit) {
  return fmt::format("--mount {:.3f},{:.1f},{:.3f},{:.1f}", fit.attitude.height_m,
                     fit.attitude.pitch_down_deg, fit.odometry.forward_m,
                     std::round(10 * fit.attitude.roll_deg) / 10 + 0.0);
}

}  // namespace stepbench
