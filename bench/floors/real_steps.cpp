#include "bench/floors/real_steps.h"

#include "core/os/parallel.h"
#include "detectors/registry.h"

namespace stepbench {
namespace {

[[noreturn]] void RefuseStep(const RecordedFloor& floor, int index, std::string_view what,
                             double ahead_m) {
  throw InputError(
      "{} has a real step in it: {}, {:.1f} m ahead in frame {}. Record a plain floor, or set "
      "score.range_m to end before the step.",
      floor.source().path.string(), what, ahead_m,
      floor.recording().frames()[floor.playback().indices()[index]].name);
}

// The best supported of the edges that are too long to be a thing on the floor.
std::optional<Step> StepIn(const FloorFrame& seen, const Zone& zone) {
  const auto detector = MakeDetector("level-jump", {"min_height_m=0.012", "min_length_m=0.4"});
  detector->StartSequence({seen.frame.depth->camera, seen.floor->BaseFromCamera()}, zone);
  const std::vector<Step> steps = detector->Detect(seen.frame, {}).steps;
  return steps.empty() ? std::nullopt : std::optional(steps.front());
}

double AheadM(const Step& step) { return step.edge_in_base.at(step.edge_in_base.size() / 2).x(); }

// The ripples and reflections of real flat floors reach 9 deviations, and either come and go or
// stay put in the image. So a step must stand out further in two frames, or move through many in a
// row.
void RefuseStepsInDepth(const RecordedFloor& floor) {
  constexpr double kClearDeviations = 12;
  constexpr int kRun = 8;
  constexpr double kLeastMoveM = 0.25;
  // The floor ends where a step begins, so a range that follows from the floor is searched further.
  const Zone searched{
      .range_m = floor.source().range_m.value_or(std::array{0.0, 1.5 * floor.zone().range_m[1]})};
  const FloorFrames& frames = floor.survey();
  std::vector<std::optional<Step>> steps(frames.size());
  ParallelFor(static_cast<int>(steps.size()),
              [&](int i) { steps[i] = StepIn(*frames[i], searched); });
  int clear = 0;
  int run = 0;
  double run_start_m = 0;
  for (std::size_t i = 0; const std::optional<Step>& step : steps) {
    const int index = frames[i++]->index;
    run = step ? run + 1 : 0;
    if (!step) {
      continue;
    }
    run_start_m = run == 1 ? AheadM(*step) : run_start_m;
    clear +=
        std::abs(step->height_m) > kClearDeviations * step->height_stddev_m.value_or(0) ? 1 : 0;
    if (clear == 2 || (run >= kRun && std::abs(AheadM(*step) - run_start_m) > kLeastMoveM)) {
      RefuseStep(floor, index,
                 fmt::format("{:.0f} cm {}", 100 * std::abs(step->height_m),
                             step->height_m > 0 ? "up" : "down"),
                 AheadM(*step));
    }
  }
}

// Something that lies across nearly all of the view.
struct Barrier {
  double ahead_m = 0;
  double height_m = 0;
  Eigen::Vector2d seen_from = Eigen::Vector2d::Zero();
};

std::optional<Barrier> BarrierIn(const Detection& found, const Frame& frame) {
  constexpr double kLowestM = 0.012;
  cv::Mat1b columns;
  cv::reduce(found.score, columns, 0, cv::REDUCE_MAX);
  if (!found.distance_m || found.steps.empty() || found.steps[0].height_m < kLowestM ||
      cv::countNonZero(columns >= kPositiveScore) < 0.8 * columns.cols) {
    return std::nullopt;
  }
  return Barrier{*found.distance_m,
                 found.steps[0].height_m,
                 {frame.odom_from_base.x_m, frame.odom_from_base.y_m}};
}

// False marks on a patterned floor come and go. A real rise keeps its height and its place.
void RefuseStepsInColour(const RecordedFloor& floor) {
  constexpr int kMostFrames = 600;
  constexpr int kRun = 5;
  const auto detector = MakeDetector("parallax");
  detector->StartSequence(floor.calibration(), {.range_m = {0, 2 * floor.zone().range_m[1]}});
  Barrier first;
  for (int index = 0, run = 0; index < std::min(floor.FrameCount(), kMostFrames); ++index) {
    const Frame frame = floor.At(index)->frame;
    const std::optional<Barrier> now = BarrierIn(detector->Detect(frame, {}), frame);
    if (!now) {
      run = 0;
      continue;
    }
    const double travel_m = (now->seen_from - first.seen_from).norm();
    if (run == 0 || std::abs(now->height_m / first.height_m - 1) > 0.2 ||
        std::abs(first.ahead_m - travel_m - now->ahead_m) >
            0.05 * first.ahead_m + 0.25 * travel_m) {
      first = *now;
      run = 0;
    }
    if (++run >= kRun && now->ahead_m < 0.7 * first.ahead_m && floor.zone().InRange(now->ahead_m)) {
      RefuseStep(floor, index, fmt::format("{:.0f} cm up or more", 100 * now->height_m),
                 now->ahead_m);
    }
  }
}

}  // namespace

void RefuseRealSteps(const RecordedFloor& floor) {
  if (floor.source().by_depth) {
    RefuseStepsInDepth(floor);
  } else if (floor.playback().HasPoses()) {
    RefuseStepsInColour(floor);
  }
}

}  // namespace stepbench
