#include "detectors/common/graph_cut.h"

#include <algorithm>

#include <opencv2/imgproc/detail/gcgraph.hpp>

namespace stepbench {

std::vector<std::uint8_t> CutGraph(const GraphEnergy& energy) {
  // GCGraph gives tied nodes arbitrary sides, which together need not make a minimum cut.
  constexpr double kTieBreak = 1e-9;
  const int nodes = std::ssize(energy.preference);
  std::vector<std::uint8_t> labels(nodes);
  if (energy.links.empty()) {  // GCGraph refuses such a graph.
    std::ranges::transform(energy.preference, labels.begin(), [](float p) { return p > 0; });
    return labels;
  }
  cv::detail::GCGraph<double> graph(nodes, 2 * energy.links.size());
  for (const float preference : energy.preference) {
    graph.addTermWeights(graph.addVtx(), preference, kTieBreak);
  }
  for (const GraphEnergy::Link& link : energy.links) {
    graph.addEdges(link.a, link.b, link.only_a, link.only_b);
  }
  graph.maxFlow();
  for (int node = 0; node < nodes; ++node) {
    labels[node] = graph.inSourceSegment(node) ? 1 : 0;
  }
  return labels;
}

cv::Rect PixelsWithNeighbour(cv::Size grid, cv::Point step) {
  const cv::Rect all({}, grid);
  return all & (all - step);
}

}  // namespace stepbench
