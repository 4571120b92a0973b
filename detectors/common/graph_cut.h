#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <opencv2/core.hpp>

namespace stepbench {

// An energy over nodes that are each floor (0) or obstacle (1).
struct GraphEnergy {
  struct Link {
    int a = 0;
    int b = 0;
    float only_a = 0;  // The cost, at least 0, when a is an obstacle and b is not.
    float only_b = 0;
  };

  std::vector<float> preference;  // A node's cost as floor, less its cost as obstacle.
  std::vector<Link> links;
};

// The labels of least energy, by Boykov and Kolmogorov's maximum flow. Ties go to the floor.
[[nodiscard]] std::vector<std::uint8_t> CutGraph(const GraphEnergy& energy);

// Half of a pixel's eight neighbours, so that each pair occurs once.
inline const std::array<cv::Point, 4> kGridSteps = {{{1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

// The pixels of a grid whose neighbour at `step` is in the grid too.
[[nodiscard]] cv::Rect PixelsWithNeighbour(cv::Size grid, cv::Point step);

// The same energy over pixels.
struct GridEnergy {
  cv::Mat1f preference;
  // The cost when a pixel and its neighbour at `kGridSteps[i]` differ. Each has the grid's size.
  std::array<cv::Mat1f, 4> links;
};

// A labelling of least energy, 255 for obstacle. docs/results.md has its lead over GCGraph.
[[nodiscard]] cv::Mat1b CutGrid(const GridEnergy& energy);

}  // namespace stepbench
