#include "detectors/common/residual_grid.h"

#include <algorithm>

namespace stepbench {

ResidualGrid::ResidualGrid(const GridEnergy& energy) {
  cv::copyMakeBorder(energy.preference, excess_, 1, 1, 1, 1,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
  room_ = cv::Mat1f::zeros(kGridDirections, Count());
  for (int d = 0; d < kGridDirections / 2; ++d) {
    const cv::Point step = kGridSteps[d];
    offsets_[d] = step.y * excess_.cols + step.x;
    offsets_[OppositeDirection(d)] = -offsets_[d];
    const cv::Rect linked = PixelsWithNeighbour(energy.preference.size(), step);
    for (int row = 0; row < linked.height; ++row) {
      const int at = (row + 1) * excess_.cols + linked.x + 1;
      std::copy_n(&energy.links[d](row, linked.x), linked.width, &Room(at, d));
      std::copy_n(&energy.links[d](row, linked.x), linked.width, &RoomBack(at, d));
    }
  }
}

// Excess is pushed forward as far as the links allow, and what met no opposite is then drawn back.
void ResidualGrid::CancelAlongLines() {
  const int first = excess_.cols + 1;
  const int last = Count() - 1 - first;
  float* excess = &Excess(0);
  for (int d = 0; d < kGridDirections / 2; ++d) {
    float* next_excess = &Excess(Next(0, d));
    float* room = &Room(0, d);
    float* room_back = &RoomBack(0, d);
    const auto move = [&](int at, float amount) {
      room[at] -= amount;
      room_back[at] += amount;
      excess[at] -= amount;
      next_excess[at] += amount;
    };
    for (int at = first; at <= last; ++at) {
      move(at, std::min(std::max(excess[at], -room_back[at]), room[at]));
    }
    for (int at = last; at >= first; --at) {
      const float sent = (room_back[at] - room[at]) / 2;
      move(at, -std::min(std::max(next_excess[at], std::min(sent, 0.0F)), std::max(sent, 0.0F)));
    }
  }
}

}  // namespace stepbench
