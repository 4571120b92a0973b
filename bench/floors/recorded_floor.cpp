#include "bench/floors/recorded_floor.h"

#include <numeric>

#include "bench/floors/real_steps.h"
#include "core/median.h"
#include "core/os/parallel.h"
#include "core/units.h"
#include "detectors/common/point_cloud.h"

namespace stepbench {
namespace {

constexpr int kFewestFloorFrames = 8;
constexpr int kMostSurveyed = 80;

double RoundedTo(double value, double steps_in_one) {
  return std::round(value * steps_in_one) / steps_in_one;
}

std::vector<int> SurveyedIndices(int frames) {
  std::vector<int> indices(std::min(frames, kMostSurveyed));
  for (int i = 0; i < std::ssize(indices); ++i) {
    indices[i] =
        frames <= kMostSurveyed ? i : i / 2 * (frames - 2) / (kMostSurveyed / 2 - 1) + i % 2;
  }
  return indices;
}

// A floor shows no yaw, so steps and fitted motion would be turned by it.
void RefuseYaw(const Playback& playback, const std::filesystem::path& path) {
  const Eigen::Isometry3d& mount = playback.calibration().base_from_camera;
  const Eigen::Vector3d left =
      mount.linear() * Attitude::Of(mount).BaseFromCamera().linear().row(1).transpose();
  if (const double yaw_deg = Degrees(std::atan2(-left.x(), left.y()));
      playback.HasPoses() && std::abs(yaw_deg) > 3) {
    throw InputError(
        "the camera of {} is turned {:.0f} degrees from the robot's heading, which only `detect` "
        "and `score` allow. Record with it facing ahead, or leave out the poses.",
        path.string(), yaw_deg);
  }
}

}  // namespace

RecordedFloor::RecordedFloor(FloorSource source)
    : source_(std::move(source)),
      recording_(source_.path, source_.options),
      playback_(recording_, source_.options,
                {.detector = "this",
                 .images = {.colour = !source_.by_depth, .depth = source_.by_depth},
                 .stateful = recording_.timed() || !source_.by_depth},
                {.range_m = {0, 10}}),
      frames_(kMostSurveyed),
      calibration_(playback_.calibration()) {
  RequireEnoughFrames(playback_, source_.path);
  if (source_.by_depth) {
    Survey();
  }
  RefuseYaw(playback_, source_.path);
  FindZone();
  RefuseRealSteps(*this);
}

std::shared_ptr<const FloorFrame> RecordedFloor::At(int index) const {
  return frames_.Get(index, [&] {
    FloorFrame seen{index};
    {
      const std::scoped_lock lock(reading_);
      seen.frame = playback_.ReadFrame(index, {});
    }
    if (source_.by_depth) {
      const bool told = !source_.options.mount.empty();
      seen.floor =
          ViewFloor(*seen.frame.depth,
                    told ? std::optional(playback_.calibration().base_from_camera) : std::nullopt);
    }
    if (seen.floor && !playback_.HasGravity()) {
      seen.frame.down_in_camera = seen.floor->plane.normalized().cast<double>();
    }
    return seen;
  });
}

FloorFrames RecordedFloor::SurveyOf(int first, int count) const {
  FloorFrames part = survey_;
  std::erase_if(part,
                [&](auto& seen) { return seen->index < first || seen->index >= first + count; });
  return part;
}

void RecordedFloor::Survey() {
  const std::vector<int> indices = SurveyedIndices(FrameCount());
  survey_.resize(indices.size());
  ParallelFor(static_cast<int>(indices.size()), [&](int i) { survey_[i] = At(indices[i]); });
  std::erase_if(survey_, [](const auto& seen) { return !seen->floor; });
  if (std::ssize(survey_) < kFewestFloorFrames) {
    throw InputError(
        "no floor is visible in {} of the {} frames examined in {}, and {} must show one. Point "
        "the camera at a clear floor, and check --depth-scale. If it looks straight down, give "
        "--mount.",
        indices.size() - survey_.size(), indices.size(), source_.path.string(), kFewestFloorFrames);
  }
  const Attitude usual = UsualAttitude(survey_);
  if (usual.height_m < 0.01 || usual.height_m > 3) {
    throw InputError(
        "by the depth in {}, the camera is {:.2g} m above the floor, and must be 0.01 to 3. Check "
        "--depth-scale.",
        source_.path.string(), usual.height_m);
  }
  calibration_.base_from_camera = usual.BaseFromCamera();
}

// Without depth, the floor is taken to be clear for four camera heights.
void RecordedFloor::FindZone() {
  const Eigen::Isometry3d& mount = calibration_.base_from_camera;
  const cv::Size size = calibration_.camera.Size();
  std::vector<float> ahead_m;
  std::vector<int> cols;
  std::vector<int> rows;
  const auto rays = RaysOf(calibration_.camera);
  for (const auto& seen : survey_) {
    const Eigen::Vector3f ahead = AheadInCamera({{}, seen->floor->BaseFromCamera()});
    for (int i = 0; i < size.area(); i += 97) {
      if (seen->floor->parts(i) == FloorView::kClear && seen->frame.depth->counts(i) > 0) {
        const Eigen::Vector3f ray =
            (*rays)(rows.emplace_back(i / size.width), cols.emplace_back(i % size.width));
        ahead_m.push_back(ahead.dot(ray) / seen->floor->plane.dot(ray));
      }
    }
  }
  if (survey_.empty()) {
    zone_.range_m[1] = RoundedTo(std::max(0.5, 4 * mount.translation().z()), 20);
    middle_m_ = zone_.range_m[1];
  } else {
    zone_.range_m[1] = RoundedTo(std::clamp(RankedValue(ahead_m, 0.9), 0.2F, 5.0F), 20);
    zone_.region = {RoundedTo(1.0 * RankedValue(cols, 0.005) / size.width, 100), 0,
                    RoundedTo(1.0 * RankedValue(cols, 0.995) / size.width, 100),
                    RoundedTo(1.0 * RankedValue(rows, 0.999) / size.height, 100)};
    middle_m_ = Median(ahead_m);
  }
  zone_.range_m = source_.range_m.value_or(zone_.range_m);
  if (!zone_.InRange(middle_m_)) {
    middle_m_ = std::midpoint(zone_.range_m[0], zone_.range_m[1]);
  }
  middle_m_ = std::max(0.1, RoundedTo(middle_m_, 100));
}

void RequireEnoughFrames(const Playback& playback, const std::filesystem::path& path) {
  if (playback.FrameCount() < kFewestFloorFrames) {
    throw InputError("{} has too few frames: {}, where it takes {}. Record for a few seconds.",
                     path.string(), playback.FrameCount(), kFewestFloorFrames);
  }
}

Attitude UsualAttitude(const FloorFrames& frames) {
  Attitude usual;
  for (const auto figure : {&Attitude::height_m, &Attitude::pitch_down_deg, &Attitude::roll_deg}) {
    std::vector<double> values;
    for (const auto& seen : frames) {
      values.push_back(Attitude::Of(seen->floor->BaseFromCamera()).*figure);
    }
    usual.*figure = Median(values);
  }
  return usual;
}

}  // namespace stepbench
