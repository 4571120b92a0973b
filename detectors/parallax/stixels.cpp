#include "detectors/parallax/stixels.h"

#include <algorithm>
#include <vector>

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

constexpr int kFineRows = 4;
// Differences of colour at which cells are half alike.
constexpr float kSideEdgeGrey = 8;
constexpr float kTopEdgeGrey = 6;
constexpr float kObliqueCost = 0.1F;  // Of going to the next surface from one strip to the next.
constexpr float kNeighbourWeight = 0.5F;

// From 1 where a cell looks like its neighbour, to 0 across a strong edge.
struct Likeness {
  cv::Mat1f to_left;
  cv::Mat1f to_below;
};

Likeness LikenessOf(const cv::Mat3b& level_bgr) {
  cv::Mat3f colour;
  level_bgr.convertTo(colour, CV_32F);
  cv::Mat3f cells;
  cv::resize(colour, cells, {colour.cols / kStripPx, colour.rows}, 0, 0, cv::INTER_AREA);
  Likeness likeness{cv::Mat1f(cells.size()), cv::Mat1f(cells.size())};
  for (int row = 0; row < cells.rows; ++row) {
    for (int strip = 0; strip < cells.cols; ++strip) {
      const auto like = [&](const cv::Vec3f& other, float edge) {
        const cv::Vec3f difference = cells(row, strip) - other;
        return 1 / (1 + difference.dot(difference) / (3 * edge * edge));
      };
      likeness.to_left(row, strip) = like(cells(row, std::max(strip - 1, 0)), kSideEdgeGrey);
      likeness.to_below(row, strip) =
          like(cells(std::min(row + 1, cells.rows - 1), strip), kTopEdgeGrey);
    }
  }
  return likeness;
}

float CostAt(const ChangeCosts& costs, float likeness) {
  return static_cast<float>(costs[0] + likeness * (costs[1] - costs[0]));
}

// Semi-global matching along a row: each strip hears what those on either side make of a surface.
void ShareAlongRow(const float* like_left, const ChangeCosts& sideways, cv::Mat1f& costs) {
  cv::Mat1f by_strip;
  cv::transpose(costs, by_strip);
  cv::Mat1f shared = by_strip.clone();
  const int count = by_strip.cols;
  Eigen::ArrayXf path = Eigen::ArrayXf::Constant(count + 2, kImpossible);
  Eigen::ArrayXf message(count);
  const auto line = [&](cv::Mat1f& lines, int strip) {
    return Eigen::Map<Eigen::ArrayXf>(lines[strip], count);
  };
  for (const int way : {1, -1}) {
    message.setZero();
    for (int step = 1; step < by_strip.rows; ++step) {
      const int to = way > 0 ? step : by_strip.rows - 1 - step;
      auto same = path.segment(1, count);
      same = message + line(by_strip, to - way);
      const float least = same.minCoeff();
      const float jump = CostAt(sideways, like_left[std::max(to, to - way)]);
      message = (same.min(path.head(count).min(path.tail(count)) + kObliqueCost) - least).min(jump);
      line(shared, to) += kNeighbourWeight * message;
    }
  }
  cv::transpose(shared, costs);
}

// A path's cost lies in the high bits and its last surface in the low ones, so that one minimum
// finds both the best path and where it came from.
constexpr int kSurfaceBits = 8;
constexpr int kSurfaceMask = (1 << kSurfaceBits) - 1;
constexpr float kUnitsPerCost = 256;
constexpr int kNoPath = 1 << 30;
using Paths = Eigen::ArrayXXi;  // One row for each strip, one column for each surface.

int PathCost(float cost) { return static_cast<int>(cost * kUnitsPerCost) << kSurfaceBits; }

Eigen::ArrayXi ChangeCost(const cv::Mat1f& likeness, const ChangeCosts& change) {
  Eigen::ArrayXi costs(likeness.cols);
  std::transform(likeness[0], likeness[0] + likeness.cols, costs.data(),
                 [&](float like) { return PathCost(CostAt(change, like)); });
  return costs;
}

// The best way into each surface of `row` by staying on it, or by a jump to it.
void StayOrJump(const Surfaces& surfaces, const StixelOptions& options, int row,
                const cv::Mat1f& likeness, const Paths& below, Paths& arrivals) {
  const Eigen::ArrayXi behind = ChangeCost(likeness, options.behind);
  // Past an outline, anything farther may show.
  Eigen::ArrayXi nearer = Eigen::ArrayXi::Constant(below.rows(), kNoPath);
  const std::vector<int>& before = surfaces.SeenBy(row + 1);
  auto next = before.begin();
  for (const int surface : surfaces.SeenBy(row)) {
    for (; next != before.end() && surfaces.Nearness(*next, row) > surfaces.Nearness(surface, row);
         ++next) {
      nearer = nearer.min(below.col(*next));
    }
    arrivals.col(surface) = below.col(surface).min(nearer + behind);
  }
  for (; next != before.end(); ++next) {
    nearer = nearer.min(below.col(*next));
  }
  const Eigen::ArrayXi overhang = nearer + ChangeCost(likeness, options.overhang);
  for (const int surface : surfaces.SeenBy(row)) {
    if (surfaces.IsUpright(surface)) {
      arrivals.col(surface) = arrivals.col(surface).min(overhang);
    }
  }
}

// Adds the ways on which the surface is unbroken: slants, feet and tops.
void Bend(const Surfaces& surfaces, const StixelOptions& options, int row,
          const cv::Mat1f& likeness, const Paths& below, Paths& arrivals) {
  const Eigen::ArrayXi foot = ChangeCost(likeness, options.foot);
  const Eigen::ArrayXi top = ChangeCost(likeness, options.top);
  const int slant = PathCost(static_cast<float>(options.slant));
  const auto offer = [&](int surface, const auto& paths) {
    arrivals.col(surface) = arrivals.col(surface).min(paths);
  };
  for (const int surface : surfaces.SeenBy(row)) {
    if (surfaces.IsUpright(surface) && surface + 1 < surfaces.count()) {
      offer(surface, below.col(surface + 1) + slant);
    }
    if (surfaces.IsUpright(surface - 1)) {
      offer(surface, below.col(surface - 1) + 2 * slant);
    }
  }
  // A level surface and an upright one meet only where they are equally near.
  for (const int level : surfaces.SeenBy(row + 1)) {
    if (!surfaces.IsUpright(level)) {
      const int upright = surfaces.UprightAt(
          (surfaces.Nearness(level, row) + surfaces.Nearness(level, row + 1)) / 2);
      offer(upright, below.col(level) + foot);
      if (level != Surfaces::kFloor) {
        offer(level, below.col(upright) + top);
      }
    }
  }
}

void Extend(const std::vector<int>& seen, const Paths& arrivals, const cv::Mat1f& costs,
            Paths& paths, cv::Mat1b came_from) {
  const int strips = costs.cols;
  paths.setConstant(kNoPath);
  for (const int surface : seen) {
    const int* arrival = &arrivals(0, surface);
    std::transform(arrival, arrival + strips, came_from[surface],
                   [](int way) { return static_cast<uchar>(way & kSurfaceMask); });
    std::transform(
        arrival, arrival + strips, costs[surface], &paths(0, surface),
        [=](int way, float cost) { return (way & ~kSurfaceMask) + PathCost(cost) + surface; });
  }
}

cv::Mat1b TraceDown(const Paths& at_top, const cv::Mat1b& came_from) {
  cv::Mat1b stixels(came_from.rows, static_cast<int>(at_top.rows()));
  for (int strip = 0; strip < stixels.cols; ++strip) {
    int surface = at_top.row(strip).minCoeff() & kSurfaceMask;
    for (int row = 0; row < stixels.rows; ++row) {
      stixels(row, strip) = static_cast<uchar>(surface);
      surface = came_from(row, surface * stixels.cols + strip);
    }
  }
  return stixels;
}

}  // namespace

cv::Mat1b FindStixels(const Surfaces& surfaces, const StixelOptions& options,
                      const PlaneSweep& sweep, const cv::Mat3b& level_bgr) {
  const Likeness likeness = LikenessOf(level_bgr);
  const int rows = level_bgr.rows;
  const int strips = likeness.to_left.cols;
  cv::Mat1b came_from(rows, surfaces.count() * strips);
  Paths paths(strips, surfaces.count());
  Paths arrivals =
      Paths::Constant(strips, surfaces.count(), PathCost(static_cast<float>(options.overhang[0])));
  arrivals.col(Surfaces::kFloor).setZero();
  cv::Mat1f costs;
  for (int row = rows - 1; row >= 0; --row) {
    if (row < rows - 1) {
      StayOrJump(surfaces, options, row, likeness.to_below.row(row), paths, arrivals);
      Bend(surfaces, options, row, likeness.to_below.row(row), paths, arrivals);
    }
    // Well above the horizon, every second row says enough.
    if (row > surfaces.horizon_row() - kFineRows || row % 2 == 0) {
      sweep.Costs(row, costs);
      ShareAlongRow(likeness.to_left[row], options.sideways, costs);
    }
    Extend(surfaces.SeenBy(row), arrivals, costs, paths,
           came_from.row(row).reshape(1, surfaces.count()));
  }
  return TraceDown(paths, came_from);
}

cv::Mat3b DrawStixels(const Surfaces& surfaces, const cv::Mat1b& stixels) {
  cv::Mat3b picture(stixels.rows, stixels.cols * kStripPx);
  for (int row = 0; row < picture.rows; ++row) {
    for (int col = 0; col < picture.cols; ++col) {
      const int surface = stixels(row, col / kStripPx);
      picture(row, col) =
          cv::Vec3i(cvRound(1.5 * surfaces.Nearness(surface, row)),
                    surfaces.IsUpright(surface) ? 255 : 100, surface == Surfaces::kFloor ? 0 : 255);
    }
  }
  cv::cvtColor(picture, picture, cv::COLOR_HSV2BGR);
  return picture;
}

}  // namespace stepbench
