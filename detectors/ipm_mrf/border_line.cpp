#include "detectors/ipm_mrf/border_line.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

// Averaging would narrow the densities, so the reduced image is a sample of the pixels.
cv::Mat1b EveryNthPixel(const cv::Mat1b& image, int step) {
  cv::Mat1b sample;
  cv::resize(image, sample, {}, 1.0 / step, 1.0 / step, cv::INTER_NEAREST);
  return sample;
}

}  // namespace

BorderDivergence::BorderDivergence(const AppearanceModel& model, const Appearance& region)
    : model_(&model), counts_above_(region.intensity.rows + 1) {
  counts_above_[0].setZero(model.levels(), 2);
  for (int row = 0; row < region.intensity.rows; ++row) {
    counts_above_[row + 1] =
        counts_above_[row] + model.Count({region.intensity.row(row), region.texture.row(row)});
  }
}

// For the product densities of Eq. 5, the double integral is the sum of two single ones.
double BorderDivergence::At(int line) const {
  const LevelTable upper = model_->Density(counts_above_[line]);
  const LevelTable lower = model_->Density(counts_above_.back() - counts_above_[line]);
  return ((upper - lower) * (upper / lower).log()).sum();
}

int BorderDivergence::Best(int first, int last) const {
  int best = first;
  double largest = At(first);
  for (int line = first + 1; line <= last; ++line) {
    if (const double divergence = At(line); divergence > largest) {
      largest = divergence;
      best = line;
    }
  }
  return best;
}

std::optional<int> FindBorderLine(const AppearanceModel& model, const Appearance& roi,
                                  int first_line, const BorderOptions& options) {
  int first = std::max(first_line, options.margin_rows);
  int last = roi.intensity.rows - options.margin_rows;
  if (first > last) {
    return std::nullopt;
  }
  const int step = options.coarse_step_px;
  const int coarse_first = (first + step - 1) / step;
  if (coarse_first <= last / step && roi.intensity.cols >= step) {
    const Appearance reduced{EveryNthPixel(roi.intensity, step), EveryNthPixel(roi.texture, step)};
    const int coarse = step * BorderDivergence(model, reduced).Best(coarse_first, last / step);
    first = std::max(first, coarse - step);
    last = std::min(last, coarse + step);
  }
  return BorderDivergence(model, roi).Best(first, last);
}

}  // namespace stepbench
