#include "detectors/level_jump/level_jump.h"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "detectors/level_jump/banding.h"
#include "detectors/level_jump/edge_report.h"

namespace stepbench {
namespace {

// Short sides suit smooth noise and narrow treads, long ones grainy noise, and a wide gap a riser
// that is both tall and noisy.
constexpr std::array kJumpScales = {JumpScale{1, 3}, JumpScale{2, 5}, JumpScale{3, 13}};

struct LevelJumpOptions {
  JumpRule rule;
  double focal_cells = 230;

  void Declare(Options options) {
    options.Number("min_height_m", rule.min_height_m, {0.0005, 0.5}, "Lowest step");
    options.Number("max_height_m", rule.max_height_m, {0.01, 2},
                   "Highest step up; a drop may be of any depth");
    options.Number("max_slope_deg", rule.max_slope_deg, {1, 30}, "Steepest surface that is level");
    options.Number("min_length_m", rule.min_length_m, {0, 5}, "Shortest edge");
    options.Number("min_deviations", rule.min_deviations, {2, 100},
                   "How many standard deviations of the frame's noise a step must reach");
    options.Number("focal_cells", focal_cells, {50, 2000},
                   "Pixels are averaged until the focal length is about this");
    if (rule.min_height_m >= rule.max_height_m) {
      options.Refuse("min_height_m", "must be less than max_height_m. Lower it, or raise that.");
    }
  }
};

// One direction of scanning at one scale.
struct JumpLayer {
  const HeightScan* scan;
  JumpField field;
  std::vector<EdgeChain> chains;
};

std::vector<JumpLayer> SearchLayers(const std::array<HeightScan, 2>& scans) {
  std::vector<JumpLayer> layers;
  for (const HeightScan& scan : scans) {
    if (scan.Strips() == 0) {
      continue;
    }
    const FilledScan filled(scan);
    for (const JumpScale scale : kJumpScales) {
      JumpField field = FilterJumps(filled, scale);
      std::vector<EdgeChain> chains = SearchEdges(filled, field);
      layers.push_back({&scan, std::move(field), std::move(chains)});
    }
  }
  return layers;
}

// Several layers find the same edge, and the one that finds it best keeps it.
std::vector<LevelEdge> JudgeLayers(const std::vector<JumpLayer>& layers, const JumpRule& rule,
                                   cv::Size size) {
  std::vector<std::pair<const JumpLayer*, const EdgeChain*>> candidates;
  for (const JumpLayer& layer : layers) {
    for (const EdgeChain& chain : layer.chains) {
      candidates.emplace_back(&layer, &chain);
    }
  }
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const auto& candidate) { return candidate.second->gain; });
  cv::Mat1b marked = cv::Mat1b::zeros(size);
  std::vector<LevelEdge> edges;
  for (const auto& [layer, chain] : candidates) {
    for (LevelEdge& edge : JudgeChain(*layer->scan, layer->field, *chain, rule, marked)) {
      if (edge.deviations >= rule.min_deviations) {
        PaintEdge(edge, MarkOf(edge.height_m), marked);
      }
      edges.push_back(std::move(edge));
    }
  }
  std::vector<LevelEdge> steps;
  std::ranges::copy_if(edges, std::back_inserter(steps), [&](const LevelEdge& edge) {
    return edge.deviations >= rule.min_deviations && !IsSensorBand(edge, edges);
  });
  return steps;
}

void ShowLayers(const HeightScan& by_rows, const std::vector<JumpLayer>& layers,
                const StageSink& stages) {
  constexpr double kGreyPerM = 500;
  cv::Mat1b heights;
  by_rows.height_m.convertTo(heights, CV_8U, kGreyPerM, 128);
  stages("heights", heights);
  cv::Mat1b candidates = cv::Mat1b::zeros(by_rows.camera.Size());
  for (const JumpLayer& layer : layers) {
    for (const EdgeChain& chain : layer.chains) {
      LevelEdge edge{.scan = layer.scan};
      for (const EdgeLink& link : chain.links) {
        edge.sections.push_back({.link = link});
      }
      PaintEdge(edge, 255, candidates);
    }
  }
  stages("candidates", candidates);
}

class LevelJump : public Detector {
 public:
  explicit LevelJump(const LevelJumpOptions& options) : options_(options) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    calibration_ = calibration;
    zone_ = zone;
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    const cv::Size size = frame.depth.value().counts.size();
    const auto scans = ScanHeights(frame, calibration_, zone_, options_.focal_cells);
    const std::vector<JumpLayer> layers = SearchLayers(scans);
    Detection detection = ReportEdges(JudgeLayers(layers, options_.rule, size), options_.rule,
                                      calibration_, zone_, size);
    if (stages) {
      ShowLayers(scans[0], layers, stages);
      stages("steps", detection.score);
    }
    return detection;
  }

 private:
  LevelJumpOptions options_;
  Calibration calibration_;
  Zone zone_;
};

}  // namespace

DetectorFactory ConfigureLevelJump(Options options) {
  LevelJumpOptions settled;
  settled.Declare(std::move(options));
  return {.info = {.task = Task::kStepEdge,
                   .inputs = {.depth = true},
                   .stateless = true,
                   .range_bound = true},
          .make = [settled] { return std::make_unique<LevelJump>(settled); }};
}

}  // namespace stepbench
