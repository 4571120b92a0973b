#include "reports/analysis/peaked_fit.h"

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace stepbench {
namespace {

// Isotonic regression by pooling adjacent violators, which fits every prefix on its way (Stout,
// "Unimodal regression via prefix isotonic regression").
class RisingFits {
 public:
  explicit RisingFits(const std::ranges::sized_range auto& shares) {
    last_pools_.reserve(shares.size() + 1);
    last_pools_.emplace_back();
    for (const Share& share : shares) {
      Pool pool{.share = share, .start = last_pools_.size() - 1};
      while (pool.start > 0 && last_pools_[pool.start].share.count * pool.share.total >
                                   pool.share.count * last_pools_[pool.start].share.total) {
        pool.share += last_pools_[pool.start].share;
        pool.start = last_pools_[pool.start].start;
      }
      pool.explained = Explained(pool.start) + pool.Rate() * static_cast<double>(pool.share.count);
      last_pools_.push_back(pool);
    }
  }

  // The squared error of the fit to the first `length` shares is their count less this.
  [[nodiscard]] double Explained(std::size_t length) const { return last_pools_[length].explained; }

  void Write(std::size_t length, const auto& rates) const {
    for (; length > 0; length = last_pools_[length].start) {
      const Pool& pool = last_pools_[length];
      std::fill(rates + pool.start, rates + length, pool.Rate());
    }
  }

 private:
  struct Pool {
    Share share;
    std::size_t start = 0;
    double explained = 0;

    [[nodiscard]] double Rate() const { return share.Ratio().value_or(0); }
  };

  std::vector<Pool> last_pools_;  // By the length of the prefix.
};

}  // namespace

std::vector<double> PeakedFit(std::span<const Share> shares) {
  const std::size_t size = shares.size();
  const RisingFits from_left(shares);
  const RisingFits from_right(std::views::reverse(shares));
  const std::size_t rising =
      std::ranges::max(std::views::iota(std::size_t{0}, size + 1), {}, [&](std::size_t length) {
        return from_left.Explained(length) + from_right.Explained(size - length);
      });
  std::vector<double> rates(size);
  from_left.Write(rising, rates.begin());
  from_right.Write(size - rising, rates.rbegin());
  return rates;
}

}  // namespace stepbench
