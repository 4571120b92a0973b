#include "detectors/common/graph_cut.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "tests/support.h"

namespace stepbench {
namespace {

double EnergyOf(const GraphEnergy& energy, const std::vector<std::uint8_t>& labels) {
  double sum = 0;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    sum += labels[node] != 0 ? 0 : energy.preference[node];
  }
  for (const GraphEnergy::Link& link : energy.links) {
    if (labels[link.a] != labels[link.b]) {
      sum += labels[link.a] != 0 ? link.only_a : link.only_b;
    }
  }
  return sum;
}

double LeastEnergyByBruteForce(const GraphEnergy& energy) {
  std::vector<std::uint8_t> labels(energy.preference.size());
  double least = EnergyOf(energy, labels);
  for (unsigned bits = 1; bits < 1U << labels.size(); ++bits) {
    for (std::size_t node = 0; node < labels.size(); ++node) {
      labels[node] = (bits >> node) & 1;
    }
    least = std::min(least, EnergyOf(energy, labels));
  }
  return least;
}

GraphEnergy WholeGraphOf(const GridEnergy& grid) {
  const cv::Rect all({}, grid.preference.size());
  GraphEnergy graph{.preference = {grid.preference.begin(), grid.preference.end()}};
  for (int node = 0; node < all.area(); ++node) {
    const cv::Point pixel(node % all.width, node / all.width);
    for (std::size_t i = 0; i < kGridSteps.size(); ++i) {
      if (const cv::Point other = pixel + kGridSteps[i]; all.contains(other)) {
        const float cost = grid.links[i](pixel);
        graph.links.push_back({node, other.y * all.width + other.x, cost, cost});
      }
    }
  }
  return graph;
}

// Small whole numbers make ties common.
TEST(GraphCut, EqualsBruteForce) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto cost = [&]() -> float {
      return trial % 2 == 0 ? random.Below(4) : random.Uniform(0, 3);
    };
    GraphEnergy energy;
    const int nodes = random.Below(10);
    for (int a = 0; a < nodes; ++a) {
      energy.preference.push_back(random.Sign() * cost());
      for (int b = 0; b < a; ++b) {
        if (random.Chance(0.3)) {
          energy.links.push_back({a, b, cost(), cost()});
        }
      }
    }
    ASSERT_NEAR(EnergyOf(energy, CutGraph(energy)), LeastEnergyByBruteForce(energy), 1e-6) << trial;
  }
}

TEST(GraphCut, ReducedGridHasTheEnergyOfTheWholeGraph) {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const cv::Size size(1 + random.Below(60), 1 + random.Below(40));
    const double contrast = random.Pick({0.2, 1.0, 5.0});
    const double noise = random.Pick({0.0, 0.3, 3.0});
    const double lambda = random.Pick({0.0, 1.0, 8.0});
    GridEnergy grid{.preference = cv::Mat1f(size)};
    for (int row = 0; row < size.height; ++row) {
      for (int col = 0; col < size.width; ++col) {
        grid.preference(row, col) =
            contrast * std::sin(col / 9.0 + trial) * std::cos(row / 7.0) + noise * random.Normal();
      }
    }
    for (cv::Mat1f& links : grid.links) {
      links.create(size);
      std::generate(links.begin(), links.end(), [&] { return random.Uniform(0, lambda); });
    }
    const GraphEnergy whole = WholeGraphOf(grid);
    const cv::Mat1b labels = CutGrid(grid);
    ASSERT_NEAR(EnergyOf(whole, {labels.begin(), labels.end()}), EnergyOf(whole, CutGraph(whole)),
                1e-3)
        << trial;
  }
}

}  // namespace
}  // namespace stepbench
