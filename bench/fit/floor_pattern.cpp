#include "bench/fit/floor_pattern.h"

#include <opencv2/imgproc.hpp>

#include "bench/fit/floor_roughness.h"
#include "core/median.h"
#include "core/os/parallel.h"

namespace stepbench {
namespace {

// The sums along each column (axis 0) or row, and how many pixels are in them.
std::array<cv::Mat1f, 2> LineSums(int axis, const cv::Mat1b& known, const cv::Mat1f& image) {
  std::array<cv::Mat1f, 2> sums;
  cv::reduce(image, sums[0], axis, cv::REDUCE_SUM);
  cv::reduce(known / 255, sums[1], axis, cv::REDUCE_SUM, CV_32F);
  return sums;
}

// Takes out what all of a line shares, but not with the lines around it. `axis` is 0 for columns.
void RemoveBands(int axis, double width_px, const cv::Mat1b& known, cv::Mat1f& error) {
  auto [sums, counts] = LineSums(axis, known, error);
  cv::Mat1f bands = sums / cv::max(counts, 1);
  cv::GaussianBlur(sums, sums, {}, width_px / 2);
  cv::GaussianBlur(counts, counts, {}, width_px / 2);
  bands -= sums / cv::max(counts, 1);
  error -= cv::repeat(bands, error.rows / bands.rows, error.cols / bands.cols);
  error.setTo(0, ~known);
}

}  // namespace

// The first lag at which the jumps between lines are nearly as alike as at any.
double MeasureBandWidthPx(const FloorFrames& frames, const Zone& zone, int axis) {
  constexpr int kNarrowest = 8;
  constexpr int kJumpPx = 4;
  Eigen::ArrayXd likeness = Eigen::ArrayXd::Zero(160);
  for (const auto& seen : frames) {
    const FloorErrors errors = FloorErrors::Of(*seen->frame.depth, *seen->floor, zone);
    const cv::Point step = axis == 0 ? cv::Point(kJumpPx, 0) : cv::Point(0, kJumpPx);
    const cv::Rect part({}, errors.error.size() - cv::Size(step));
    const cv::Mat1b both = errors.counted(part) & errors.counted(part + step);
    cv::Mat1f jumps = errors.error(part + step) - errors.error(part);
    const cv::Mat1f sums = LineSums(axis, both, jumps.setTo(0, ~both))[0];
    const Eigen::Map<const Eigen::VectorXf> line(sums[0], static_cast<int>(sums.total()));
    for (int lag = kNarrowest; lag < std::min(likeness.size(), line.size()); ++lag) {
      likeness[lag] += line.head(line.size() - lag).dot(line.tail(line.size() - lag));
    }
  }
  int lag = kNarrowest;
  while (lag + 1 < likeness.size() &&
         (likeness[lag] < 0.6 * likeness.maxCoeff() || likeness[lag + 1] > likeness[lag])) {
    ++lag;
  }
  return lag;
}

cv::Mat1w MeasurePattern(const FloorFrames& frames, const Zone& zone, const DepthSensor& sensor) {
  std::vector<FloorErrors> all(frames.size());
  ParallelFor(static_cast<int>(all.size()), [&](int i) {
    all[i] =
        FloorErrors::Of(*frames[i]->frame.depth, *frames[i]->floor, zone, FloorView::kBesideOther);
    all[i].nearness.release();
  });
  const std::size_t enough = std::max<std::size_t>(3, all.size() / 5);
  cv::Mat1f error = cv::Mat1f::zeros(all.front().error.size());
  cv::Mat1b known = cv::Mat1b::zeros(error.size());
  ParallelFor(error.rows, [&](int row) {
    std::vector<float> values;
    for (int col = 0; col < error.cols; ++col) {
      values.clear();
      for (const FloorErrors& errors : all) {
        if (errors.counted(row, col) != 0) {
          values.push_back(errors.error(row, col));
        }
      }
      if (values.size() >= enough) {
        error(row, col) = Median(values);
        known(row, col) = 255;
      }
    }
  });
  for (int axis = 0; const NoiseLayer& bands : {sensor.column_bands, sensor.row_bands}) {
    if (bands.share > 0) {
      RemoveBands(axis, std::max(2.0, bands.length_px), known, error);
    }
    ++axis;
  }
  return FixedPattern::Counts(error, known);
}

}  // namespace stepbench
