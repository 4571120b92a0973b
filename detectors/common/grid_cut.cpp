// Boykov and Kolmogorov's maximum flow, on a grid whose links need not be stored as a graph.

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

#include "detectors/common/graph_cut.h"

namespace stepbench {
namespace {

constexpr int kDirections = 8;  // `kGridSteps`, and then their opposites.
constexpr std::uint8_t kTerminal = kDirections;
constexpr std::uint8_t kOrphan = kDirections + 1;

constexpr int Opposite(int direction) { return direction ^ 4; }

// Obstacle is the source. Two trees grow from the terminals; where they meet, flow is sent, and the
// pixels that this cuts off look for new parents.
class GridFlow {
 public:
  // A border of pixels without links spares every test of bounds.
  explicit GridFlow(const GridEnergy& energy)
      : size_(energy.preference.size()), pixels_((size_.width + 2) * (size_.height + 2)) {
    for (int d = 0; d < kDirections / 2; ++d) {
      offsets_[d] = At(kGridSteps[d].y, kGridSteps[d].x) - At(0, 0);
      offsets_[Opposite(d)] = -offsets_[d];
      const cv::Rect linked = PixelsWithNeighbour(size_, kGridSteps[d]);
      for (int row = 0; row < linked.height; ++row) {
        for (int col = linked.x; col < linked.br().x; ++col) {
          Room(At(row, col), d) = RoomBack(At(row, col), d) = energy.links[d](row, col);
        }
      }
    }
    ForEachPixel(
        [&](int row, int col, Pixel& pixel) { pixel.excess = energy.preference(row, col); });
  }

  cv::Mat1b Cut() {
    for (int d = 0; d < kDirections / 2; ++d) {
      CancelAlongLines(d);
    }
    PlantTrees();
    while (!active_.empty()) {
      if (const int at = active_.front(); !GrowOrAugment(at)) {
        pixels_[at].active = false;
        active_.pop_front();
      }
    }
    cv::Mat1b labels(size_);
    ForEachPixel(
        [&](int row, int col, Pixel& pixel) { labels(row, col) = pixel.tree > 0 ? 255 : 0; });
    return labels;
  }

 private:
  struct Pixel {
    std::array<float, kDirections> room = {};  // For more flow, towards each neighbour.
    float excess = 0;                          // Room from the source; negative, to the sink.
    int depth = 1;                             // In its tree, as of augmentation `stamp`.
    int stamp = 0;
    std::int8_t tree = 0;  // 1 for the source's, -1 for the sink's.
    std::uint8_t parent = kTerminal;
    bool active = false;
  };

  [[nodiscard]] int At(int row, int col) const { return (row + 1) * (size_.width + 2) + col + 1; }
  float& Room(int at, int d) { return pixels_[at].room[d]; }
  float& RoomBack(int at, int d) { return Room(at + offsets_[d], Opposite(d)); }
  // In the direction in which a tree grows: with the flow from the source, against it from the
  // sink.
  float RoomToGrow(int tree, int at, int d) { return tree > 0 ? Room(at, d) : RoomBack(at, d); }

  void Send(int at, int d, float amount) {
    Room(at, d) -= amount;
    RoomBack(at, d) += amount;
  }

  template <typename Visit>
  void ForEachPixel(const Visit& visit) {
    for (int row = 0; row < size_.height; ++row) {
      for (int col = 0; col < size_.width; ++col) {
        visit(row, col, pixels_[At(row, col)]);
      }
    }
  }

  void Activate(int at) {
    if (!std::exchange(pixels_[at].active, true)) {
      active_.push_back(at);
    }
  }

  // Sends all the flow that single lines can carry, which spares most short paths a search. Excess
  // is pushed forward as far as the links allow, and what met no opposite is then drawn back.
  void CancelAlongLines(int d) {
    const auto move = [&](int at, float amount) {
      Send(at, d, amount);
      pixels_[at].excess -= amount;
      pixels_[at + offsets_[d]].excess += amount;
    };
    const int last = At(size_.height - 1, size_.width - 1);
    for (int at = At(0, 0); at <= last; ++at) {
      move(at, std::min(std::max(pixels_[at].excess, -RoomBack(at, d)), Room(at, d)));
    }
    for (int at = last; at >= At(0, 0); --at) {
      const float sent = (RoomBack(at, d) - Room(at, d)) / 2;
      move(at, -std::clamp(pixels_[at + offsets_[d]].excess, std::min(sent, 0.0F),
                           std::max(sent, 0.0F)));
    }
  }

  void PlantTrees() {
    ForEachPixel([&](int row, int col, Pixel& pixel) {
      if (pixel.excess != 0) {
        pixel.tree = pixel.excess > 0 ? 1 : -1;
        Activate(At(row, col));
      }
    });
  }

  // Returns whether it met the other tree, in which case the pixel may have more to give.
  bool GrowOrAugment(int at) {
    const Pixel& pixel = pixels_[at];
    for (int d = 0; d < kDirections && pixel.tree != 0; ++d) {
      const int next_at = at + offsets_[d];
      Pixel& next = pixels_[next_at];
      if (next.tree == pixel.tree || RoomToGrow(pixel.tree, at, d) <= 0) {
        continue;
      }
      if (next.tree != 0) {
        Augment(pixel.tree > 0 ? at : next_at, pixel.tree > 0 ? d : Opposite(d));
        return true;
      }
      next.tree = pixel.tree;
      next.parent = Opposite(d);
      next.depth = pixel.depth + 1;
      next.stamp = pixel.stamp;
      Activate(next_at);
    }
    return false;
  }

  // Through the link from a pixel of the source's tree in direction `d`.
  void Augment(int from, int d) {
    const std::array ends = {from, from + offsets_[d]};
    float amount = Room(from, d);
    for (int at : ends) {
      for (; pixels_[at].parent != kTerminal; at += offsets_[pixels_[at].parent]) {
        amount = std::min(amount, RoomToGrow(-pixels_[at].tree, at, pixels_[at].parent));
      }
      amount = std::min(amount, std::abs(pixels_[at].excess));
    }
    Send(from, d, amount);
    for (int at : ends) {
      const int tree = pixels_[at].tree > 0 ? 1 : -1;
      for (int up = pixels_[at].parent; up != kTerminal; up = pixels_[at].parent) {
        Send(at, up, -tree * amount);
        if (RoomToGrow(-tree, at, up) <= 0) {
          Disown(at);
        }
        at += offsets_[up];
      }
      pixels_[at].excess -= tree * amount;
      if (pixels_[at].excess == 0) {
        Disown(at);
      }
    }
    ++stamp_;
    while (!orphans_.empty()) {
      const int orphan = orphans_.back();
      orphans_.pop_back();
      Adopt(orphan);
    }
  }

  void Disown(int at) {
    pixels_[at].parent = kOrphan;
    orphans_.push_back(at);
  }

  // How far a pixel is from its terminal, or 0 if an orphan lies between. Answers are remembered.
  int DepthOf(int start) {
    int steps = 0;
    int at = start;
    for (; pixels_[at].stamp != stamp_ && pixels_[at].parent < kTerminal; ++steps) {
      at += offsets_[pixels_[at].parent];
    }
    if (pixels_[at].parent == kOrphan) {
      return 0;
    }
    const int depth = steps + (pixels_[at].parent == kTerminal ? 1 : pixels_[at].depth);
    at = start;
    for (int step = 0; step < steps; ++step, at += offsets_[pixels_[at].parent]) {
      pixels_[at].stamp = stamp_;
      pixels_[at].depth = depth - step;
    }
    return depth;
  }

  void Adopt(int at) {
    Pixel& orphan = pixels_[at];
    int best_depth = std::numeric_limits<int>::max();
    int best = kOrphan;
    for (int d = 0; d < kDirections && best_depth > 1; ++d) {
      if (pixels_[at + offsets_[d]].tree == orphan.tree && RoomToGrow(-orphan.tree, at, d) > 0) {
        if (const int depth = DepthOf(at + offsets_[d]); depth > 0 && depth < best_depth) {
          best_depth = depth;
          best = d;
        }
      }
    }
    if (best != kOrphan) {
      orphan.parent = best;
      orphan.depth = best_depth + 1;
      orphan.stamp = stamp_;
      return;
    }
    for (int d = 0; d < kDirections; ++d) {
      const int next_at = at + offsets_[d];
      if (pixels_[next_at].tree == orphan.tree) {
        if (RoomToGrow(-orphan.tree, at, d) > 0) {
          Activate(next_at);
        }
        if (pixels_[next_at].parent == Opposite(d)) {
          Disown(next_at);
        }
      }
    }
    orphan.tree = 0;
  }

  cv::Size size_;
  std::vector<Pixel> pixels_;
  std::array<int, kDirections> offsets_ = {};
  std::deque<int> active_;
  std::vector<int> orphans_;
  int stamp_ = 0;
};

}  // namespace

cv::Mat1b CutGrid(const GridEnergy& energy) { return GridFlow(energy).Cut(); }

}  // namespace stepbench
