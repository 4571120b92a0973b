#include "detectors/flow_mrf/flow_mrf.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "detectors/common/earlier_frames.h"
#include "detectors/common/graph_cut.h"
#include "detectors/common/obstacle_distance.h"
#include "detectors/common/paper_region.h"
#include "detectors/common/plane_homography.h"
#include "detectors/flow_mrf/optical_flow.h"
#include "detectors/flow_mrf/superpixels.h"

namespace stepbench {
namespace {

struct FlowMrfOptions {
  FlowOptions flow;
  bool prewarp = false;
  bool one_sided = true;
  double min_travel_m = 0.052;
  int seeds = 500;
  double compactness = 14;
  double error_px = 0.3;
  double error_share = 0.034;
  double lambda = 0.72;
  double smoothness = 1.5;
  double edge_grey = 17;
  int median_columns = 5;

  void Declare(Options options);
};

// Each method has its own tuned defaults.
struct FlowPreset {
  std::string_view name;
  FlowMrfOptions options;
};

void FlowMrfOptions::Declare(Options options) {
  const std::array presets = {
      FlowPreset{"farneback", {}},
      FlowPreset{"lucas-kanade",
                 {.flow = {.window_px = 8},
                  .min_travel_m = 0.048,
                  .compactness = 5.8,
                  .error_px = 0.43,
                  .error_share = 0.031,
                  .lambda = 0.27,
                  .smoothness = 4.6,
                  .edge_grey = 8.2}},
      FlowPreset{"dis",
                 {.flow = {.window_px = 12},
                  .prewarp = true,
                  .one_sided = false,
                  .min_travel_m = 0.08,
                  .compactness = 8.3,
                  .error_px = 0.51,
                  .error_share = 0.088,
                  .lambda = 1.8,
                  .smoothness = 0.53,
                  .edge_grey = 22}},
  };
  const FlowPreset& preset =
      options.Entry("flow", "farneback", presets, "Optical flow (paper); sets the defaults below");
  *this = preset.options;
  flow.method = preset.name;
  flow.Declare(options);
  options.Flag("prewarp", prewarp,
               "Undo the floor's motion first, so that flow need find only what is left");
  options.Flag("one_sided", one_sided,
               "Count only motion beyond the floor's, as that of anything raised is");
  options.Number("min_travel_m", min_travel_m, {0.001, 1}, "Least travel between the two frames");
  options.Tunable({0.04, 0.25});
  options.Integer("seeds", seeds, {10, 10000}, "Superpixels in the region (paper)");
  options.Number("compactness", compactness, {0.1, 200}, "How square superpixels stay");
  options.Tunable({3, 60});
  options.Number("error_px", error_px, {0.01, 100},
                 "Homography error at which floor and obstacle are equally likely");
  options.Tunable({0.2, 20});
  options.Number("error_share", error_share, {0, 10},
                 "That error grows by this share of the floor's own motion");
  options.Tunable({0.005, 2});
  options.Number("lambda", lambda, {0, 100},
                 "Weight of the squared difference of neighbours' errors");
  options.Tunable({0.02, 5});
  options.Number("smoothness", smoothness, {0, 100}, "Cost of parting neighbours that look alike");
  options.Tunable({0.02, 10});
  options.Number("edge_grey", edge_grey, {0.1, 255},
                 "Difference in grey level at which they stop looking alike");
  options.Tunable({2, 60});
  options.Integer("median_columns", median_columns, {1, 101},
                  "Width of the median filter on the obstacle's foot");
}

struct Misfit {
  cv::Mat1f error;
  cv::Mat1b known;
};

class FlowMrf final : public Detector {
 public:
  explicit FlowMrf(FlowMrfOptions options) : options_(std::move(options)) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    calibration_ = calibration;
    roi_ = zone.Pixels(calibration.camera.Size());
    earlier_frames_.emplace(options_.min_travel_m);
    find_flow_ = MakeFlowFinder(options_.flow);
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    const cv::Mat3b& bgr = frame.colour.value().bgr;
    PosedImage present{.odom_from_base = frame.odom_from_base};
    cv::cvtColor(bgr, present.grey, cv::COLOR_BGR2GRAY);
    Detection detection{.score = cv::Mat1b::zeros(bgr.size())};
    const std::optional<PosedImage> earlier = earlier_frames_->Pair(present);
    if (!earlier) {
      return detection;
    }

    const Misfit misfit = FloorMisfit(*earlier, present);
    const Superpixels superpixels(bgr(roi_).clone(), options_.seeds, options_.compactness);
    const std::vector<float> errors = SuperpixelErrors(superpixels, misfit);
    const cv::Mat1b obstacle =
        superpixels.Paint(CutGraph(Energy(superpixels, errors, present.grey(roi_)))) > 0;
    obstacle.copyTo(detection.score(roi_));
    detection.distance_m =
        ObstacleDistanceM(calibration_, obstacle, roi_.tl(), options_.median_columns);

    if (stages) {
      std::vector<uchar> levels;
      cv::Mat(errors).convertTo(levels, CV_8U, 255);
      stages("homography-error", superpixels.Paint(levels));
      stages("graph-cut", obstacle);
    }
    return detection;
  }

 private:
  // How far flow puts each pixel from where the floor homography does, from 0 for floor to 1 and
  // more for an obstacle.
  Misfit FloorMisfit(const PosedImage& earlier, const PosedImage& present) {
    const Eigen::Isometry3d move =
        earlier.odom_from_base.Isometry().inverse() * present.odom_from_base.Isometry();
    const EarlierPixels floor = TraceBack(calibration_, roi_, move);
    const Flow flow = options_.prewarp ? FlowAfterWarp(earlier.grey, present.grey, move)
                                       : find_flow_(present.grey, earlier.grey, roi_);
    Misfit misfit{cv::Mat1f(roi_.size()), flow.known & floor.valid};
    for (int row = 0; row < roi_.height; ++row) {
      for (int col = 0; col < roi_.width; ++col) {
        const cv::Vec2f floor_px = floor.position(row, col) - cv::Vec2f(roi_.x + col, roi_.y + row);
        const cv::Vec2f error_px =
            flow.shift_px(row, col) - (options_.prewarp ? cv::Vec2f() : floor_px);
        const double motion_px = cv::norm(floor_px) + 1e-6;
        const double excess_px = options_.one_sided
                                     ? std::max(0.0, error_px.dot(floor_px) / motion_px)
                                     : cv::norm(error_px);
        misfit.error(row, col) =
            excess_px / (2 * (options_.error_px + options_.error_share * motion_px));
      }
    }
    return misfit;
  }

  // What is left is small, so the region and a margin are enough.
  Flow FlowAfterWarp(const cv::Mat1b& earlier, const cv::Mat1b& present,
                     const Eigen::Isometry3d& move) {
    constexpr int kMarginPx = 32;
    const cv::Rect area =
        (roi_ - cv::Point(kMarginPx, kMarginPx) + cv::Size(2 * kMarginPx, 2 * kMarginPx)) &
        cv::Rect({}, present.size());
    const EarlierPixels floor = TraceBack(calibration_, area, move);
    cv::Mat1b predicted;
    cv::remap(earlier, predicted, floor.position, cv::noArray(), cv::INTER_CUBIC);
    present(area).copyTo(predicted, ~floor.valid);
    return find_flow_(present(area).clone(), predicted, roi_ - area.tl());
  }

  // One without any flow leans to the floor, and follows its neighbours.
  [[nodiscard]] static std::vector<float> SuperpixelErrors(const Superpixels& superpixels,
                                                           const Misfit& misfit) {
    std::vector<float> errors = superpixels.Means(misfit.error, misfit.known, 0.45F);
    for (float& error : errors) {
      error = std::min(error, 1.0F);
    }
    return errors;
  }

  [[nodiscard]] GraphEnergy Energy(const Superpixels& superpixels, const std::vector<float>& errors,
                                   const cv::Mat1b& grey) const {
    const std::vector<float> greys = superpixels.Means(grey, cv::Mat1b(grey.size(), 255), 0);
    GraphEnergy energy;
    for (const float error : errors) {
      energy.preference.push_back(Square(error) - Square(1 - error));
    }
    for (const auto& [a, b, length] : superpixels.Borders()) {
      const double alike = std::exp(-0.5 * Square((greys[a] - greys[b]) / options_.edge_grey));
      const auto cost = static_cast<float>(options_.lambda * Square(errors[a] - errors[b]) +
                                           options_.smoothness * length * alike);
      energy.links.push_back({a, b, cost, cost});
    }
    return energy;
  }

  FlowMrfOptions options_;
  Calibration calibration_;
  cv::Rect roi_;
  std::optional<EarlierFrames> earlier_frames_;
  FlowFinder find_flow_;
};

}  // namespace

DetectorFactory ConfigureFlowMrf(Options options) {
  FlowMrfOptions settled;
  settled.Declare(std::move(options));
  return {
      .info = {.task = Task::kObstacle, .inputs = {.colour = true}, .own_region = IpmPaperRegion},
      .make = [settled] { return std::make_unique<FlowMrf>(settled); }};
}

}  // namespace stepbench
