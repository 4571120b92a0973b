#include "bench/fit/floor_pattern.h"

#include <opencv2/imgproc.hpp>

#include "bench/fit/floor_roughness.h"
#include "core/median.h"
#include "core/os/parallel.h"

namespace stepbench {
namespace {

// Takes out what all of a line shares, but not with the lines around it. `axis` is 0 for columns.
void RemoveBands(int axis, double width_px, const cv::Mat1b& known, cv::Mat1f& error) {
  cv::Mat1f sums;
  cv::Mat1f counts;
  cv::reduce(error, sums, axis, cv::REDUCE_SUM);
  cv::reduce(known / 255, counts, axis, cv::REDUCE_SUM, CV_32F);
  cv::Mat1f bands = sums / cv::max(counts, 1);
  cv::GaussianBlur(sums, sums, {}, width_px / 2);
  cv::GaussianBlur(counts, counts, {}, width_px / 2);
  bands -= sums / cv::max(counts, 1);
  error -= cv::repeat(bands, error.rows / bands.rows, error.cols / bands.cols);
  error.setTo(0, ~known);
}

}  // namespace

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
