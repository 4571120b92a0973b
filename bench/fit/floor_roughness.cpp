#include "bench/fit/floor_roughness.h"

#include <limits>

#include <Eigen/Cholesky>
#include <opencv2/imgproc.hpp>

#include "core/median.h"
#include "core/units.h"
#include "detectors/common/point_cloud.h"
#include "sim/depth/inverse_depth.h"

namespace stepbench {
namespace {

using Pixels = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr float kWhole = 0.7F;

Pixels PixelsOf(const cv::Mat1f& image) {
  return Eigen::Map<const Pixels, 0, Eigen::OuterStride<>>(
      image[0], image.rows, image.cols, Eigen::OuterStride<>(static_cast<int>(image.step1())));
}

// Means over boxes, of the pixels that count.
struct Boxes {
  Pixels error;
  Pixels weight;

  [[nodiscard]] Boxes Doubled(int axis) const {
    const auto halve = [&](const Pixels& image) -> Pixels {
      const auto every_other = [](int first, Eigen::Index count) {
        return Eigen::seqN(first, count / 2, Eigen::fix<2>);
      };
      if (axis == 0) {
        return (image(Eigen::all, every_other(0, image.cols())) +
                image(Eigen::all, every_other(1, image.cols()))) /
               2;
      }
      return (image(every_other(0, image.rows()), Eigen::all) +
              image(every_other(1, image.rows()), Eigen::all)) /
             2;
    };
    return {halve(error), halve(weight)};
  }

  // Calls `visit(row, bends, whole)` with each row's bends, which are 0 unless all three boxes
  // are nearly whole.
  void ForEachRowOfBends(int axis, const auto& visit) const {
    const Pixels mean = error / weight.max(kWhole);
    const Eigen::Index cols = mean.cols() - (axis == 0 ? 2 : 0);
    Eigen::ArrayXf bends;
    Eigen::ArrayXf whole;
    for (int row = 0; row + 2 * axis < mean.rows() && cols > 0; ++row) {
      const auto at = [&](const Pixels& image, int step) {
        return image.row(row + axis * step).segment((1 - axis) * step, cols).transpose();
      };
      whole = ((at(weight, 0).min(at(weight, 1)).min(at(weight, 2)) - kWhole) * 1e6F).max(0).min(1);
      bends = whole * (at(mean, 0) - 2 * at(mean, 1) + at(mean, 2));
      visit(row, bends, whole);
    }
  }
};

Falls FallsAcross(const Boxes& boxes, int axis) {
  const Eigen::Index rows = boxes.error.rows() - 2 * axis;
  const Eigen::Index cols = boxes.error.cols() - 2 * (1 - axis);
  if (rows <= 0 || cols <= 0) {
    return {};
  }
  const Pixels mean = boxes.error / boxes.weight.max(kWhole);
  const Pixels whole =
      (boxes.weight.topLeftCorner(rows, cols).min(boxes.weight.bottomRightCorner(rows, cols)) >
       0.95F)
          .cast<float>();
  const Pixels jumps = mean.bottomRightCorner(rows, cols) - mean.topLeftCorner(rows, cols);
  const Pixels cubes = whole * jumps.cube();
  return {whole.sum(), cubes.sum(), std::abs(cubes.sum()), cubes.abs().sum()};
}

// Of the boxes that are about square.
bool IsAmong(int index, int first, int last) {
  const auto [across, down] = Roughness::Scale::At(index).levels;
  return across == down && across >= first && across <= last;
}

// Of the errors that are a few pixels in size.
double Likeness(const FloorFrame& a, const FloorFrame& b, const Zone& zone) {
  const auto roughness = [](const FloorErrors& errors, const FloorFrame& seen) {
    return Roughness::Of(errors, *seen.floor, {0, 1});
  };
  const FloorErrors earlier = FloorErrors::Of(*a.frame.depth, *a.floor, zone);
  const FloorErrors later = FloorErrors::Of(*b.frame.depth, *b.floor, zone);
  return roughness(later, b).Kept(roughness(later.Since(earlier), b), 2, 3);
}

}  // namespace

FloorErrors FloorErrors::Of(const DepthImage& depth, const FloorView& floor, const Zone& zone,
                            FloorView::Part least) {
  constexpr double kWild = 0.2;  // A false match, which says nothing of the noise.
  const auto rays = RaysOf(depth.camera);
  const auto along = [&](const Eigen::Vector3f& axis) {
    cv::Mat1f image;
    cv::addWeighted(rays->x, axis.x(), rays->y, axis.y(), axis.z(), image);
    return image;
  };
  FloorErrors errors{.error = depth.Metres(),
                     .counted = cv::Mat1b::zeros(depth.counts.size()),
                     .nearness = along(floor.plane)};
  const cv::Mat1f ahead_m = along(AheadInCamera({{}, floor.BaseFromCamera()})) / errors.nearness;
  errors.counted(zone.Pixels(ahead_m.size())) = 255;
  errors.counted &= (floor.parts >= least) & (depth.counts > 0) & (ahead_m >= zone.range_m[0]) &
                    (ahead_m <= zone.range_m[1]);
  InvertDepth(errors.error, errors.error);
  errors.error -= errors.nearness;
  errors.counted &= cv::abs(errors.error) < kWild * errors.nearness;
  errors.error.setTo(0, ~errors.counted);
  return errors;
}

FloorErrors FloorErrors::Levelled() const {
  Eigen::Matrix3d moments = Eigen::Matrix3d::Identity();
  Eigen::Vector3d sums = Eigen::Vector3d::Zero();
  for (int i = 0; i < static_cast<int>(error.total()); i += 11) {
    const cv::Point at(i % error.cols, i / error.cols);
    if (const Eigen::Vector3d place(at.x, at.y, 1); counted(at) != 0) {
      moments += place * place.transpose();
      sums += place * error(at);
    }
  }
  const Eigen::Vector3f plane = moments.ldlt().solve(sums).cast<float>();
  FloorErrors levelled{error.clone(), counted, nearness};
  for (int row = 0; row < error.rows; ++row) {
    const float first = plane.y() * row + plane.z();
    Eigen::Map<Eigen::ArrayXf>(levelled.error[row], error.cols) -=
        Eigen::ArrayXf::LinSpaced(error.cols, first, first + plane.x() * (error.cols - 1));
  }
  levelled.error.setTo(0, ~counted);
  return levelled;
}

FloorErrors FloorErrors::Since(const FloorErrors& earlier) const {
  FloorErrors change{(error - earlier.error) / std::numbers::sqrt2, counted & earlier.counted,
                     nearness};
  change.error.setTo(0, ~change.counted);
  return change;
}

Spread& Spread::operator+=(const Spread& other) {
  count += other.count;
  sum_abs += other.sum_abs;
  sum_squares += other.sum_squares;
  return *this;
}

Falls& Falls::operator+=(const Falls& other) {
  count += other.count;
  sum += other.sum;
  net += other.net;
  gross += other.gross;
  return *this;
}

double Falls::Over(const Falls& other) const {
  return AreBands() && other.net > 0 ? std::cbrt(net / count / (other.net / other.count)) : 1;
}

Roughness Roughness::Of(const FloorErrors& errors, const FloorView& floor, Range nearness) {
  Roughness roughness;
  const cv::Rect box = cv::boundingRect(errors.counted);
  if (box.empty()) {
    return roughness;
  }
  cv::Mat1f weight;
  errors.counted(box).convertTo(weight, CV_32F, 1.0 / 255);
  Boxes narrow{PixelsOf(errors.error(box)), PixelsOf(weight)};
  const Pixels height_m = narrow.error /
                          (PixelsOf(errors.nearness(box)) + narrow.error).max(0.01F) /
                          floor.plane.norm();
  roughness.height_m = {narrow.weight.sum(), height_m.abs().sum(), height_m.square().sum()};

  for (int down = 0; down < kLevels; ++down, narrow = narrow.Doubled(1)) {
    Boxes boxes = narrow;
    for (int across = 0; across < kLevels; ++across, boxes = boxes.Doubled(0)) {
      for (const int axis : {0, 1}) {
        if (std::pair(across, down) == (axis == 0 ? std::pair(1, 5) : std::pair(5, 1))) {
          roughness.falls[axis] = FallsAcross(boxes, axis);
        }
        const int index = 2 * (down * kLevels + across) + axis;
        boxes.ForEachRowOfBends(axis, [&](int row, const auto& bends, const auto& whole) {
          roughness.bends[index] += {whole.sum(), bends.abs().sum(), bends.square().sum()};
          for (int col = 0; IsAmong(index, 2, 3) && col < bends.size(); ++col) {
            const cv::Point middle =
                (cv::Point(col + 1 - axis, row + axis) * 2 + cv::Point(1, 1)) * (1 << (down - 1));
            const double share = (errors.nearness(box.tl() + middle) - nearness.low) /
                                 (nearness.high - nearness.low);
            roughness.by_range[std::clamp(cvFloor(share * kRanges), 0, kRanges - 1)] +=
                {whole[col], std::abs(bends[col]), Square(bends[col])};
          }
        });
      }
    }
  }
  return roughness;
}

Roughness& Roughness::operator+=(const Roughness& other) {
  for (int i = 0; i < kScales; ++i) {
    bends[i] += other.bends[i];
  }
  for (int i = 0; i < kRanges; ++i) {
    by_range[i] += other.by_range[i];
  }
  falls[0] += other.falls[0];
  falls[1] += other.falls[1];
  height_m += other.height_m;
  return *this;
}

double Roughness::Peakedness(int first, int last) const {
  std::vector<double> ratios = {};
  for (int i = 0; i < kScales; ++i) {
    if (IsAmong(i, first, last) && bends[i].sum_abs > 0) {
      ratios.push_back(bends[i].Rms() / bends[i].Mean());
    }
  }
  return ratios.empty() ? 1 : Median(ratios);
}

double Roughness::Kept(const Roughness& changes, int first, int last) const {
  double changed = 0;
  double whole = 0;
  for (int i = 0; i < kScales; ++i) {
    if (IsAmong(i, first, last) && changes.bends[i].count > 0) {
      changed += Square(changes.bends[i].Mean());
      whole += Square(bends[i].Mean());
    }
  }
  return whole > 0 ? 1 - changed / whole : 0;
}

int FramesAlike(const RecordedFloor& floor) {
  constexpr double kStandingStill = 0.7;
  constexpr double kSlight = 0.15;
  const int frames = floor.FrameCount();
  const auto likeness_after = [&](int lag) {
    std::vector<double> samples;
    for (const int quarter : {0, 2, 4}) {
      const int first = quarter * (frames - 1 - lag) / 4;
      const auto earlier = floor.At(first);
      const auto later = floor.At(first + lag);
      samples.push_back(earlier->floor && later->floor ? Likeness(*earlier, *later, floor.zone())
                                                       : 0);
    }
    return Median(samples);
  };
  const double always = likeness_after(frames / 2);
  if (always > kStandingStill) {
    return frames;
  }
  int lag = 1;
  while (lag < frames / 2 && likeness_after(lag) > std::max(always, 0.0) + kSlight) {
    lag += 1 + lag / 2;
  }
  return lag;
}

}  // namespace stepbench
