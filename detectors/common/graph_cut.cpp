#include "detectors/common/graph_cut.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>
#include <opencv2/imgproc/detail/gcgraph.hpp>

namespace stepbench {
namespace {

// A grid's energy after some flow has been sent along its links. Sending flow changes the energy
// of every labelling by the same amount, so the minimum stays where it was.
struct ResidualGrid {
  cv::Mat1f preference;
  std::array<cv::Mat1f, 4> flow;  // From a pixel to its neighbour.
};

// Calls `visit(direction, pixel, neighbour)` for each link, with pixels as row-major indices.
template <typename Visit>
void ForEachGridLink(cv::Size grid, Visit visit) {
  for (int direction = 0; direction < std::ssize(kGridSteps); ++direction) {
    const cv::Point step = kGridSteps[direction];
    const cv::Rect pixels = PixelsWithNeighbour(grid, step);
    const int stride = step.y * grid.width + step.x;
    for (int row = 0; row < pixels.height; ++row) {
      const int first = row * grid.width + pixels.x;
      for (int pixel = first; pixel < first + pixels.width; ++pixel) {
        visit(direction, pixel, pixel + stride);
      }
    }
  }
}

// Lets neighbours of opposite preference cancel, which silences most lone dissenting pixels.
ResidualGrid CancelNeighbours(const GridEnergy& energy) {
  ResidualGrid residual{.preference = energy.preference.clone()};
  for (cv::Mat1f& flow : residual.flow) {
    flow = cv::Mat1f::zeros(energy.preference.size());
  }
  float* preference = residual.preference[0];
  ForEachGridLink(energy.preference.size(), [&](int direction, int a, int b) {
    if (preference[a] * preference[b] < 0) {
      const float amount = std::min(
          {std::abs(preference[a]), std::abs(preference[b]), energy.links[direction][0][a]});
      const float flow = std::copysign(amount, preference[a]);
      residual.flow[direction][0][a] = flow;
      preference[a] -= flow;
      preference[b] += flow;
    }
  });
  return residual;
}

// Each pixel's cheaper label. An indifferent pixel follows its surroundings.
cv::Mat1b PreferredLabels(const cv::Mat1f& preference) {
  cv::Mat1f around;
  cv::blur(preference, around, {5, 5});
  return (preference > 0) | ((preference == 0) & (around > 0));
}

cv::Mat1b Widened(const cv::Mat1b& mask, int radius_px) {
  cv::Mat1b wide;
  cv::dilate(mask, wide, cv::Mat1b::ones(2 * radius_px + 1, 2 * radius_px + 1));
  return wide;
}

// Relabels the pixels of `band` by a cut that leaves out all other pixels and the links to them.
void CutBand(const GridEnergy& energy, const ResidualGrid& residual, const cv::Mat1b& band,
             cv::Mat1b& labels) {
  const std::uint8_t* in_band = band[0];
  GraphEnergy graph;
  std::vector<int> node(band.total());
  for (std::size_t pixel = 0; pixel < node.size(); ++pixel) {
    if (in_band[pixel] != 0) {
      node[pixel] = std::ssize(graph.preference);
      graph.preference.push_back(residual.preference[0][pixel]);
    }
  }
  graph.links.reserve(kGridSteps.size() * graph.preference.size());
  ForEachGridLink(band.size(), [&](int direction, int a, int b) {
    if ((in_band[a] & in_band[b]) != 0) {
      const float cost = energy.links[direction][0][a];
      const float flow = residual.flow[direction][0][a];
      graph.links.push_back({node[a], node[b], cost - flow, cost + flow});
    }
  });
  const std::vector<std::uint8_t> cut = CutGraph(graph);
  for (std::size_t pixel = 0; pixel < node.size(); ++pixel) {
    if (in_band[pixel] != 0) {
      labels[0][pixel] = 255 * cut[node[pixel]];
    }
  }
}

// The pixels that have a neighbour of the other label.
cv::Mat1b LabelBoundary(const cv::Mat1b& labels) {
  cv::Mat1b boundary;
  cv::morphologyEx(labels, boundary, cv::MORPH_GRADIENT, cv::Mat());
  return boundary;
}

}  // namespace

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

// Outside the band every pixel has its cheaper label, and inside it the cut is optimal, so the two
// together bound the energy from below. If no link that was left out joins unlike labels, that
// bound is met and the labelling is a true minimum. Otherwise the band grows where one does.
cv::Mat1b CutGrid(const GridEnergy& energy) {
  CV_Assert(std::ranges::all_of(energy.links, [&](const cv::Mat1f& links) {
    return links.isContinuous() && links.size() == energy.preference.size();
  }));
  const ResidualGrid residual = CancelNeighbours(energy);
  cv::Mat1b labels = PreferredLabels(residual.preference);
  cv::Mat1b band(labels.size(), 0);
  cv::Mat1b unproven = LabelBoundary(labels);
  for (int radius_px = 6; cv::countNonZero(unproven) > 0; radius_px *= 3) {
    band |= Widened(unproven, std::min(radius_px, std::max(band.rows, band.cols)));
    CutBand(energy, residual, band, labels);
    unproven = LabelBoundary(labels) & ~band;
  }
  return labels;
}

}  // namespace stepbench
