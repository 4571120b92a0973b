#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "detectors/common/graph_cut.h"

namespace stepbench {

inline constexpr int kGridDirections = 8;  // `kGridSteps`, and then their opposites.

[[nodiscard]] constexpr int OppositeDirection(int d) { return d ^ 4; }

// The room that a flow has left in the graph of a `GridEnergy`. Pixels are numbered row by row, and
// a border of pixels without links spares every test of bounds.
class ResidualGrid {
 public:
  explicit ResidualGrid(const GridEnergy& energy);

  [[nodiscard]] cv::Size Padded() const { return excess_.size(); }
  [[nodiscard]] cv::Rect Interior() const { return {1, 1, excess_.cols - 2, excess_.rows - 2}; }
  [[nodiscard]] int Count() const { return excess_.rows * excess_.cols; }
  [[nodiscard]] int Next(int at, int d) const { return at + offsets_[d]; }

  // Room from the source; if negative, to the sink.
  [[nodiscard]] float& Excess(int at) { return excess_[0][at]; }
  [[nodiscard]] float& Room(int at, int d) { return room_[d][at]; }
  [[nodiscard]] float& RoomBack(int at, int d) { return Room(Next(at, d), OppositeDirection(d)); }

  void Send(int at, int d, float amount) {
    Room(at, d) -= amount;
    RoomBack(at, d) += amount;
  }

  // Sends all the flow that single lines can carry, which spares most short paths a search.
  void CancelAlongLines();

 private:
  cv::Mat1f excess_;
  cv::Mat1f room_;  // A row for each direction, and a column for each pixel.
  std::array<int, kGridDirections> offsets_ = {};
};

}  // namespace stepbench
