#include "detectors/level_jump/edge_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

namespace stepbench {
namespace {

constexpr int kMostLean = kStripLines;
constexpr int kLeans = 2 * kMostLean + 1;
constexpr int kSearchMargin = kMostLean + 2;

// Gains are 16-bit, so that a vector holds many. This many make one standard deviation.
using Gain = std::int16_t;
constexpr int kGainUnit = 16;
constexpr int kLinkCost = kGainUnit * 3 / 4;
constexpr int kTurnCost = kGainUnit;
constexpr int kLeastGain = 6 * kGainUnit;
constexpr int kMostGain = 30000;
// A link's evidence levels off at this many deviations, so that length counts for more than size.
constexpr float kSaturation = 7;

int TableRow(int strip, int lean) { return strip * kLeans + lean + kMostLean; }

// The evidence for a rise along every link: its mean jump over the noise.
cv::Mat1s LinkEvidence(const FilledScan& scan, const JumpField& field) {
  cv::Mat1f jump_m = field.jump_m.clone();
  cv::patchNaNs(jump_m);
  const int width = jump_m.cols;
  cv::Mat1s evidence = cv::Mat1s::zeros(scan.strip_depth_m.rows * kLeans, width);
  std::vector<float> per_m(width);
  for (int strip = 0; strip < scan.strip_depth_m.rows; ++strip) {
    int first = width;
    int end = 0;
    for (int x = kSearchMargin; x < width - kSearchMargin; ++x) {
      const float depth_m = scan.strip_depth_m(strip, x);
      per_m[x] = depth_m > 0 ? 1 / (kStripLines * field.jump_noise_m.At(depth_m)) : 0;
      if (depth_m > 0) {
        first = std::min(first, x);
        end = x + 1;
      }
    }
    for (int lean = -kMostLean; lean <= kMostLean; ++lean) {
      std::array<const float*, kStripLines> lines{};
      std::array<int, kStripLines> shifts{};
      for (int line = 0; line < kStripLines; ++line) {
        lines[line] = jump_m[strip * kStripLines + line];
        shifts[line] = EdgeLink{.lean = lean}.PlaceOn(line);
      }
      Gain* out = evidence[TableRow(strip, lean)];
      for (int x = first; x < end; ++x) {
        float sum_m = 0;
        for (int line = 0; line < kStripLines; ++line) {
          sum_m += lines[line][x + shifts[line]];
        }
        const float deviations = sum_m * per_m[x];
        out[x] = static_cast<Gain>(kGainUnit * kSaturation * deviations /
                                   (kSaturation + std::abs(deviations)));
      }
    }
  }
  return evidence;
}

// How a link may follow another: with a lean that differs by `turn`, and `slip` cells aside.
struct LinkMove {
  int turn;
  int slip;
  int cost;
};
constexpr std::array kLinkMoves = {LinkMove{0, 0, 0},
                                   LinkMove{-1, 0, kTurnCost},
                                   LinkMove{1, 0, kTurnCost},
                                   LinkMove{-1, -1, kTurnCost},
                                   LinkMove{1, 1, kTurnCost},
                                   LinkMove{0, -1, 2 * kTurnCost},
                                   LinkMove{0, 1, 2 * kTurnCost}};

EdgeLink LinkBefore(const EdgeLink& link, const LinkMove& move) {
  return {.strip = link.strip - 1,
          .place = link.place - link.lean - move.slip,
          .lean = std::clamp(link.lean + move.turn, -kMostLean, kMostLean)};
}

// The gain of the best chain that ends in each link. As in Smith and Waterman's local alignment, a
// chain starts afresh wherever its gain would fall below zero.
void AccumulateGains(const cv::Mat1s& evidence, Gain sign, cv::Mat1s& gains) {
  const int end = evidence.cols - kSearchMargin;
  for (int strip = 0; strip < evidence.rows / kLeans; ++strip) {
    for (int lean = -kMostLean; lean <= kMostLean; ++lean) {
      Gain* out = gains[TableRow(strip, lean)];
      std::fill_n(out, evidence.cols, 0);
      for (const LinkMove& move : std::span(kLinkMoves).first(strip > 0 ? kLinkMoves.size() : 0)) {
        const EdgeLink before = LinkBefore({.strip = strip, .lean = lean}, move);
        const Gain* in = gains[TableRow(before.strip, before.lean)];
        for (int x = kSearchMargin; x < end; ++x) {
          out[x] = std::max(out[x], static_cast<Gain>(in[x + before.place] - move.cost));
        }
      }
      const Gain* own = evidence[TableRow(strip, lean)];
      for (int x = kSearchMargin; x < end; ++x) {
        out[x] = std::min<Gain>(kMostGain, static_cast<Gain>(out[x] + sign * own[x] - kLinkCost));
      }
    }
  }
}

int GainAt(const cv::Mat1s& gains, const EdgeLink& link) {
  return gains(TableRow(link.strip, link.lean), link.place);
}

// Links whose gain is the highest around, the best first.
std::vector<EdgeLink> ChainEnds(const cv::Mat1s& gains) {
  std::vector<EdgeLink> ends;
  const int width = gains.cols;
  std::vector<Gain> best(width);
  for (int strip = 0; strip < gains.rows / kLeans; ++strip) {
    std::ranges::fill(best, 0);
    for (int lean = -kMostLean; lean <= kMostLean; ++lean) {
      const Gain* row = gains[TableRow(strip, lean)];
      for (int x = 0; x < width; ++x) {
        best[x] = std::max(best[x], row[x]);
      }
    }
    for (int x = kSearchMargin; x < width - kSearchMargin; ++x) {
      if (best[x] >= kLeastGain && best[x] > std::max(best[x - 1], best[x - 2]) &&
          best[x] >= std::max(best[x + 1], best[x + 2])) {
        EdgeLink end{.strip = strip, .place = x, .lean = -kMostLean};
        while (GainAt(gains, end) != best[x]) {
          ++end.lean;
        }
        ends.push_back(end);
      }
    }
  }
  std::ranges::stable_sort(ends, std::greater(),
                           [&](const EdgeLink& end) { return GainAt(gains, end); });
  return ends;
}

std::optional<EdgeLink> BestLinkBefore(const cv::Mat1s& gains, const EdgeLink& link) {
  std::optional<EdgeLink> best;
  int most = 0;
  for (const LinkMove& move : kLinkMoves) {
    const EdgeLink before = LinkBefore(link, move);
    if (link.strip > 0 && GainAt(gains, before) - move.cost > most) {
      most = GainAt(gains, before) - move.cost;
      best = before;
    }
  }
  return best;
}

// A chain that runs into a better one keeps only its own part, and that part's gain.
void TraceChains(const cv::Mat1s& gains, std::vector<EdgeChain>& chains) {
  cv::Mat1b taken = cv::Mat1b::zeros(gains.rows / kLeans, gains.cols);
  for (const EdgeLink& end : ChainEnds(gains)) {
    std::vector<EdgeLink> links;
    std::optional<EdgeLink> link = end;
    for (; link && taken(link->strip, link->place) == 0; link = BestLinkBefore(gains, *link)) {
      links.push_back(*link);
    }
    const int gain = GainAt(gains, end) - (link ? GainAt(gains, *link) : 0);
    if (gain >= kLeastGain && links.size() > 2) {
      for (const EdgeLink& own : links) {
        std::fill_n(&taken(own.strip, own.place - 2), 5, 1);
      }
      std::ranges::reverse(links);
      chains.push_back({std::move(links), static_cast<float>(gain) / kGainUnit});
    }
  }
}

}  // namespace

std::vector<EdgeChain> SearchEdges(const FilledScan& scan, const JumpField& field) {
  const cv::Mat1s evidence = LinkEvidence(scan, field);
  cv::Mat1s gains(evidence.size());
  std::vector<EdgeChain> chains;
  for (const Gain sign : {Gain{1}, Gain{-1}}) {
    AccumulateGains(evidence, sign, gains);
    TraceChains(gains, chains);
  }
  return chains;
}

}  // namespace stepbench
