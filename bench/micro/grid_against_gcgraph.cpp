#include <benchmark/benchmark.h>
#include <opencv2/imgproc.hpp>
#include <opencv2/imgproc/detail/gcgraph.hpp>

#include "bench/micro/approach.h"
#include "detectors/common/graph_cut.h"
#include "detectors/ipm_mrf/segmentation.h"
#include "detectors/registry.h"

namespace stepbench {
namespace {

// The energies that ipm-mrf minimises. The unary term is read back from its picture.
std::vector<GridEnergy> EnergiesOf(const Approach& approach) {
  const auto detector = MakeDetector("ipm-mrf");
  detector->StartSequence(approach.calibration, approach.zone);
  const cv::Rect region = approach.zone.Pixels(approach.calibration.camera.Size());
  std::vector<GridEnergy> energies;
  for (const Frame& frame : approach.frames) {
    std::ignore = detector->Detect(frame, [&](std::string_view stage, const cv::Mat& picture) {
      if (stage == "unary") {
        cv::Mat1b grey;
        cv::cvtColor(frame.colour->bgr(region), grey, cv::COLOR_BGR2GRAY);
        energies.push_back({.links = SmoothnessLinks(grey, {})});
        picture.convertTo(energies.back().preference, CV_32F, 1.0 / 12, -128.0 / 12);
      }
    });
  }
  return energies;
}

cv::Mat1b CutWithGcGraph(const GridEnergy& energy) {
  const cv::Size size = energy.preference.size();
  cv::detail::GCGraph<float> graph(size.area(), 8 * size.area());
  for (const float preference : energy.preference) {
    graph.addTermWeights(graph.addVtx(), preference, 0);
  }
  const cv::Rect all({}, size);
  for (int node = 0; node < size.area(); ++node) {
    const cv::Point pixel(node % size.width, node / size.width);
    for (std::size_t i = 0; i < kGridSteps.size(); ++i) {
      if (const cv::Point other = pixel + kGridSteps[i]; all.contains(other)) {
        const float cost = energy.links[i](pixel);
        graph.addEdges(node, other.y * size.width + other.x, cost, cost);
      }
    }
  }
  graph.maxFlow();
  cv::Mat1b labels(size);
  for (int node = 0; node < size.area(); ++node) {
    labels(node) = graph.inSourceSegment(node) ? 255 : 0;
  }
  return labels;
}

// On one thread. Each iteration is a trial.
void GridAgainstGcGraph(benchmark::State& state) {
  double cuts = 0;
  double ours_ms = 0;
  double theirs_ms = 0;
  double differing = 0;
  for (int trial = 0; state.KeepRunning(); ++trial) {
    for (const GridEnergy& energy : EnergiesOf(RenderApproach({"scene.height_m=0.06"}, trial))) {
      cv::Mat1b ours;
      cv::Mat1b theirs;
      const std::vector<Timing> times = LeastTimes(
          3, {[&] { ours = CutGrid(energy); }, [&] { theirs = CutWithGcGraph(energy); }});
      cuts += 1;
      ours_ms += times[0].wall_ms;
      theirs_ms += times[1].wall_ms;
      differing += cv::mean(ours != theirs)[0] / 255;
    }
  }
  state.counters = {{"cuts", cuts},
                    {"ours_ms", ours_ms / cuts},
                    {"gcgraph_ms", theirs_ms / cuts},
                    {"ratio", theirs_ms / ours_ms},
                    {"share_differing", differing / cuts}};
}
BENCHMARK(GridAgainstGcGraph)->Iterations(10);

}  // namespace
}  // namespace stepbench
