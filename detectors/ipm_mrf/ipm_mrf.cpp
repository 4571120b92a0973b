#include "detectors/ipm_mrf/ipm_mrf.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "detectors/common/earlier_frames.h"
#include "detectors/common/graph_cut.h"
#include "detectors/common/obstacle_distance.h"
#include "detectors/common/paper_region.h"
#include "detectors/ipm_mrf/border_line.h"
#include "detectors/ipm_mrf/edge_trigger.h"
#include "detectors/ipm_mrf/floor_queues.h"
#include "detectors/ipm_mrf/segmentation.h"
#include "detectors/ipm_mrf/warp_misfits.h"

namespace stepbench {
namespace {

// A picture is drawn only if somebody is looking.
template <typename Draw>
void ShowStage(const StageSink& stages, std::string_view name, Draw draw) {
  if (stages) {
    stages(name, draw());
  }
}

cv::Mat3b WithBorderLine(const cv::Mat1b& grey, int line) {
  cv::Mat3b picture;
  cv::cvtColor(grey, picture, cv::COLOR_GRAY2BGR);
  picture.row(line) = cv::Vec3b(0, 0, 255);
  return picture;
}

cv::Mat1b ScaledToBytes(const cv::Mat& values, double gain, double offset = 0) {
  cv::Mat1b picture;
  values.convertTo(picture, CV_8U, gain, offset);
  return picture;
}

// What the coarse detection hands to the segmentation.
struct CoarseObstacle {
  cv::Mat1b flagged;  // The pixels that do not move as the floor would.
  cv::Mat1b grey;
  Appearance appearance;
  double texture_scale = 0;
};

// The paper's Figure 3, for one sequence.
class IpmPipeline {
 public:
  IpmPipeline(const IpmMrfOptions& options, const Calibration& calibration, const Zone& zone)
      : options_(options),
        calibration_(calibration),
        roi_(zone.Pixels(calibration.camera.Size()) & cv::Rect({}, calibration.camera.Size())),
        strip_(roi_ & (roi_ + cv::Point(0, std::max(0, roi_.height - options.floor.strip_rows)))),
        model_(options.appearance),
        trigger_(options.trigger),
        earlier_frames_(options.warp.min_travel_m),
        floor_(options.floor) {
    while (first_floor_line_ < roi_.height && !std::isfinite(LineAheadM(first_floor_line_))) {
      ++first_floor_line_;
    }
  }

  Detection Detect(const Frame& frame, const StageSink& stages) {
    const cv::Mat1b grey = GreyOf(frame);
    Detection detection{.score = cv::Mat1b(grey.size(), 0)};
    if (roi_.empty()) {
      return detection;
    }
    const PosedImage present{grey, frame.odom_from_base};
    const std::optional<PosedImage> earlier = earlier_frames_.Pair(present);
    const FloorStrip strip{model_.Measure(grey, strip_), frame.odom_from_base};
    floor_.MoveTo(frame.odom_from_base);

    const bool triggered = Triggered(grey, stages);
    detection.skipped = !triggered;
    if (triggered && !earlier) {
      trigger_.Hold();  // The change waits until there is parallax to judge it by.
    } else if (triggered) {
      if (const auto coarse = DetectCoarsely(grey, *earlier, present, stages)) {
        trigger_.Hold();
        floor_.EnsureReference(strip);
        const cv::Mat1b obstacle =
            options_.mrf.enabled ? Segment(*coarse, stages) : coarse->flagged;
        obstacle.copyTo(detection.score(roi_));
        detection.distance_m =
            ObstacleDistanceM(calibration_, obstacle, roi_.tl(), options_.mrf.median_columns);
      }
    }

    if (cv::countNonZero(detection.score(strip_)) == 0) {
      floor_.AddCandidate(strip);
    }
    return detection;
  }

 private:
  [[nodiscard]] cv::Mat1b GreyOf(const Frame& frame) const {
    const cv::Size expected = calibration_.camera.Size();
    if (!frame.colour) {
      throw InputError("ipm-mrf: the frame at {} s has no colour image. Give it one in each frame.",
                       frame.time_s);
    }
    if (const cv::Size size = frame.colour->bgr.size(); size != expected) {
      throw InputError(
          "ipm-mrf: the colour image at {} s is {}x{}, but the calibration is for {}x{}. "
          "Use the calibration of the colour camera.",
          frame.time_s, size.width, size.height, expected.width, expected.height);
    }
    cv::Mat1b grey;
    cv::cvtColor(frame.colour->bgr, grey, cv::COLOR_BGR2GRAY);
    return grey;
  }

  // Section 3.
  bool Triggered(const cv::Mat1b& grey, const StageSink& stages) {
    const bool fires = trigger_.Fires(grey.rowRange(roi_.y, roi_.br().y));
    if (options_.trigger.enabled) {
      ShowStage(stages, "edges", [&] { return trigger_.edges().clone(); });
    }
    return fires;
  }

  // Section 4, with the decision rule of Figure 10.
  [[nodiscard]] std::optional<CoarseObstacle> DetectCoarsely(const cv::Mat1b& grey,
                                                             const PosedImage& earlier,
                                                             const PosedImage& present,
                                                             const StageSink& stages) const {
    WarpMisfits misfits(options_.warp, calibration_, roi_, earlier, present);
    const cv::Mat1b flagged = misfits.Under({});
    ShowStage(stages, "floor-misfit", [&] { return flagged.clone(); });
    const int n_floor = cv::countNonZero(flagged);
    if (n_floor <= options_.warp.min_flagged_px) {
      return std::nullopt;
    }

    const Measurements measured = model_.Measure(grey, roi_);
    const double texture_scale = model_.TextureScale(measured);
    const Appearance appearance = model_.Describe(measured, texture_scale);
    ShowStage(stages, "texture",
              [&] { return ScaledToBytes(appearance.texture, 255.0 / (model_.levels() - 1)); });
    CoarseObstacle coarse{flagged, measured.grey, appearance, texture_scale};
    if (options_.warp.vertical_plane && !StandsUpright(coarse, misfits, stages)) {
      return std::nullopt;
    }
    return coarse;
  }

  // Sections 4.2 and 4.3.
  [[nodiscard]] bool StandsUpright(const CoarseObstacle& coarse, WarpMisfits& misfits,
                                   const StageSink& stages) const {
    const auto line = FindBorderLine(model_, coarse.appearance, first_floor_line_, options_.border);
    if (!line) {
      return false;
    }
    ShowStage(stages, "border-line", [&] { return WithBorderLine(coarse.grey, *line); });

    // The texture patch spreads an obstacle downward, and most of a deep one lies behind its
    // nearest point, so the line is only a bound. The plane is tried there and a little farther
    // back.
    constexpr int kStepRows = 3;
    const int n_floor = cv::countNonZero(coarse.flagged);
    const int last = std::max(first_floor_line_, *line - options_.border.search_rows);
    for (int foot = *line; foot >= last; foot -= kStepRows) {
      const cv::Mat1b unexplained = misfits.Under({.wall_ahead_m = LineAheadM(foot)});
      ShowStage(stages, "wall-misfit", [&] { return unexplained.clone(); });
      const int n_obstacle = cv::countNonZero(unexplained);
      if (n_floor > options_.warp.min_ratio * std::max(n_obstacle, 1)) {
        return true;
      }
    }
    return false;
  }

  // The floor distance of the top edge of a row of the ROI, at its middle.
  [[nodiscard]] double LineAheadM(int line) const {
    return FloorAheadM(calibration_, {roi_.x + (roi_.width - 1) / 2.0, roi_.y + line - 0.5});
  }

  // Sections 5.1 and 5.2.
  [[nodiscard]] cv::Mat1b Segment(const CoarseObstacle& coarse, const StageSink& stages) const {
    // Eqs. 9 and 10.
    const LevelTable floor = model_.Density(floor_.Count(model_, coarse.texture_scale));
    const LevelTable obstacle = model_.Density(model_.Count(coarse.appearance, coarse.flagged));
    // Eq. 11.
    const GridEnergy energy{.preference = UnaryPreference(coarse.appearance, floor, obstacle),
                            .links = SmoothnessLinks(coarse.grey, options_.mrf)};
    ShowStage(stages, "unary", [&] { return ScaledToBytes(energy.preference, 12, 128); });
    // Eq. 14.
    const cv::Mat1b cut = CutGrid(energy);
    ShowStage(stages, "graph-cut", [&] { return cut.clone(); });
    cv::Mat1b cleaned = RemoveFalsePositives(cut, coarse.flagged, options_.mrf);
    ShowStage(stages, "cleaned", [&] { return cleaned.clone(); });
    return cleaned;
  }

  IpmMrfOptions options_;
  Calibration calibration_;
  cv::Rect roi_;
  cv::Rect strip_;
  int first_floor_line_ = 0;  // The highest line of the ROI that lies under the horizon.
  AppearanceModel model_;
  EdgeTrigger trigger_;
  EarlierFrames earlier_frames_;
  FloorQueues floor_;
};

class IpmMrf final : public Detector {
 public:
  explicit IpmMrf(const IpmMrfOptions& options) : options_(options) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    if (const double height_m = calibration.base_from_camera.translation().z(); !(height_m > 0)) {
      throw InputError(
          "ipm-mrf: the camera's height is {} m, but must be above 0. "
          "Give the mount in base_from_camera.",
          height_m);
    }
    pipeline_.emplace(options_, calibration, zone);
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    return pipeline_.value().Detect(frame, stages);
  }

 private:
  IpmMrfOptions options_;
  std::optional<IpmPipeline> pipeline_;
};

}  // namespace

DetectorFactory ConfigureIpmMrf(Options options) {
  IpmMrfOptions settled;
  settled.Declare(options);
  return {.info = {.task = Task::kObstacle,
                   .inputs = {.colour = true},
                   .stateless = false,
                   .own_region = IpmPaperRegion},
          .make = [settled] { return std::make_unique<IpmMrf>(settled); }};
}

}  // namespace stepbench
