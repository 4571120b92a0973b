// Boykov and Kolmogorov's maximum flow, on a grid whose links need not be stored as a graph.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "detectors/common/graph_cut.h"
#include "detectors/common/residual_grid.h"

namespace stepbench {
namespace {

// Obstacle is the source. Two trees grow from the terminals; where they meet, flow is sent, and the
// pixels that this cuts off look for new parents.
class GridFlow {
 public:
  explicit GridFlow(ResidualGrid grid)
      : grid_(std::move(grid)),
        tree_(grid_.Count()),
        active_(grid_.Count()),
        parent_(grid_.Count(), kTerminal),
        towards_parent_(grid_.Count()),
        depths_(grid_.Count()) {
    for (int at = 0; at < grid_.Count(); ++at) {
      tree_[at] = static_cast<Tree>(static_cast<int>(grid_.Excess(at) > 0) -
                                    static_cast<int>(grid_.Excess(at) < 0));
    }
  }

  // Sends flow until no path is left whose links all have more room than `narrow`.
  void Saturate(float narrow) {
    narrow_ = narrow;
    ActivateFrontier();
    while (!queue_.empty()) {
      if (const int at = queue_.front(); !GrowOrAugment(at)) {
        active_[at] = 0;
        queue_.pop_front();
      }
    }
  }

  [[nodiscard]] cv::Mat1b SourceSide() { return cv::Mat(Trees()(grid_.Interior())) > 0; }

 private:
  using Tree = std::int16_t;  // 1 for the source's, -1 for the sink's, 0 for neither.
  static constexpr int kTerminal = -1;
  static constexpr int kOrphan = -2;

  struct Depth {
    int steps = 1;  // To the terminal, as of augmentation `stamp`.
    int stamp = 0;
  };

  // The link between a pixel of a path and its parent.
  struct PathLink {
    int child;
    float* room;  // In the direction of the flow.
    float* room_back;
  };

  [[nodiscard]] cv::Mat1s Trees() {
    return {grid_.Padded().height, grid_.Padded().width, tree_.data()};
  }

  // A tree grows with the flow from the source, and against it from the sink.
  float& RoomToGrow(int tree, int at, int d) {
    return tree > 0 ? grid_.Room(at, d) : grid_.RoomBack(at, d);
  }

  // A bit for each direction in which the neighbour belongs to the same tree.
  [[nodiscard]] unsigned Kin(int at) const {
    unsigned kin = 0;
    for (int d = 0; d < kGridDirections; ++d) {
      kin |= static_cast<unsigned>(tree_[grid_.Next(at, d)] == tree_[at]) << d;
    }
    return kin;
  }

  void Activate(int at) {
    if (std::exchange(active_[at], 1) == 0) {
      queue_.push_back(at);
    }
  }

  // A pixel surrounded by its own tree has nowhere to grow.
  void ActivateFrontier() {
    cv::Mat1s spread;
    cv::morphologyEx(Trees(), spread, cv::MORPH_GRADIENT, cv::Mat());
    const Tree* mixed = spread[0];
    for (int at = 0; at < grid_.Count(); ++at) {
      if (mixed[at] != 0 && tree_[at] != 0) {
        Activate(at);
      }
    }
  }

  void Attach(int at, int d, int steps, int stamp) {
    parent_[at] = grid_.Next(at, d);
    towards_parent_[at] = static_cast<std::uint8_t>(d);
    depths_[at] = {steps, stamp};
  }

  // Returns whether it met the other tree, in which case the pixel may have more to give.
  bool GrowOrAugment(int at) {
    const Tree tree = tree_[at];
    for (unsigned others = tree != 0 ? Kin(at) ^ 0xFFU : 0; others != 0; others &= others - 1) {
      const int d = std::countr_zero(others);
      const int next = grid_.Next(at, d);
      if (RoomToGrow(tree, at, d) <= narrow_) {
        continue;
      }
      if (tree_[next] != 0) {
        Augment(tree > 0 ? at : next, tree > 0 ? d : OppositeDirection(d));
        return true;
      }
      tree_[next] = tree;
      Attach(next, OppositeDirection(d), depths_[at].steps + 1, depths_[at].stamp);
      Activate(next);
    }
    return false;
  }

  // Adds the links from `at` to its root to the path, lowers `amount` to what they and the root can
  // carry, and returns the root.
  template <int kTree>
  int Climb(int at, float& amount) {
    float least = amount;
    for (; parent_[at] != kTerminal; at = parent_[at]) {
      float* up = &grid_.Room(at, towards_parent_[at]);
      float* down = &grid_.Room(parent_[at], OppositeDirection(towards_parent_[at]));
      if constexpr (kTree > 0) {
        std::swap(up, down);
      }
      path_.emplace_back() = {at, up, down};
      least = std::min(least, *up);
    }
    amount = std::min(least, std::abs(grid_.Excess(at)));
    return at;
  }

  // Through the link from a pixel of the source's tree in direction `d`.
  void Augment(int from, int d) {
    float amount = grid_.Room(from, d);
    path_.clear();
    const std::array roots = {Climb<1>(from, amount), Climb<-1>(grid_.Next(from, d), amount)};
    grid_.Send(from, d, amount);
    for (const PathLink& link : path_) {
      *link.room_back += amount;
      *link.room -= amount;
      if (*link.room <= narrow_) {
        Disown(link.child);
      }
    }
    for (const int root : roots) {
      grid_.Excess(root) -= static_cast<float>(tree_[root]) * amount;
      if (grid_.Excess(root) == 0) {
        Disown(root);
      }
    }
    // Those nearest a root go first, as they may save the ones below them.
    std::ranges::reverse(orphans_);
    ++stamp_;
    for (std::size_t done = 0; done < orphans_.size();) {
      Adopt(orphans_[done++]);
    }
    orphans_.clear();
  }

  void Disown(int at) {
    parent_[at] = kOrphan;
    orphans_.push_back(at);
  }

  // How far a pixel is from its terminal, or 0 if an orphan lies between. Answers are remembered.
  int DepthOf(int start) {
    int steps = 0;
    int at = start;
    for (; depths_[at].stamp != stamp_ && parent_[at] >= 0; ++steps) {
      at = parent_[at];
    }
    if (parent_[at] == kOrphan) {
      return 0;
    }
    const int depth = steps + (parent_[at] == kTerminal ? 1 : depths_[at].steps);
    at = start;
    for (int step = 0; step < steps; ++step, at = parent_[at]) {
      depths_[at] = {depth - step, stamp_};
    }
    return depth;
  }

  void Adopt(int at) {
    const unsigned kin = Kin(at);
    unsigned feeders = 0;
    for (int d = 0; d < kGridDirections; ++d) {
      feeders |= static_cast<unsigned>(RoomToGrow(-tree_[at], at, d) > narrow_) << d;
    }
    int best_depth = std::numeric_limits<int>::max();
    int best = -1;
    for (unsigned left = kin & feeders; left != 0 && best_depth > 1; left &= left - 1) {
      const int d = std::countr_zero(left);
      if (const int depth = DepthOf(grid_.Next(at, d)); depth > 0 && depth < best_depth) {
        best_depth = depth;
        best = d;
      }
    }
    if (best >= 0) {
      Attach(at, best, best_depth + 1, stamp_);
      return;
    }
    for (unsigned left = kin; left != 0; left &= left - 1) {
      const int d = std::countr_zero(left);
      const int next = grid_.Next(at, d);
      if (((feeders >> d) & 1U) != 0) {
        Activate(next);
      }
      if (parent_[next] == at) {
        Disown(next);
      }
    }
    tree_[at] = 0;
  }

  ResidualGrid grid_;
  // Separate arrays, because climbing a tree waits on one load after another from `parent_`.
  std::vector<Tree> tree_;
  std::vector<std::uint8_t> active_;
  std::vector<int> parent_;
  std::vector<std::uint8_t> towards_parent_;
  std::vector<Depth> depths_;
  std::deque<int> queue_;
  std::vector<int> orphans_;
  std::vector<PathLink> path_;
  float narrow_ = 0;
  int stamp_ = 0;
};

}  // namespace

cv::Mat1b CutGrid(const GridEnergy& energy) {
  ResidualGrid grid(energy);
  grid.CancelAlongLines();
  GridFlow flow(std::move(grid));
  // Most paths through nearly full links carry next to nothing, and cost as much to walk as any.
  // Leaving them until last halves the walking, and leads to the same cut.
  constexpr float kNarrowLink = 0.3F;
  flow.Saturate(kNarrowLink);
  flow.Saturate(0);
  return flow.SourceSide();
}

}  // namespace stepbench
