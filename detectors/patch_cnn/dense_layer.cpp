#include "detectors/patch_cnn/dense_layer.h"

#include <array>
#include <cmath>

namespace stepbench {
namespace {

// Takes a polynomial's coefficients to its values at the points, of which the last is infinity.
// These points keep the rounding error of single precision lowest.
cv::Mat1d ValuesFromCoefficients(int points, int coefficients) {
  constexpr std::array<double, kMostPoints - 1> kPoints = {0, 1, -1, 2, -0.5, -2, 0.5};
  cv::Mat1d matrix = cv::Mat1d::zeros(points, coefficients);
  for (int point = 0; point + 1 < points; ++point) {
    for (int power = 0; power < coefficients; ++power) {
      matrix(point, power) = std::pow(kPoints.at(point), power);
    }
  }
  matrix(points - 1, coefficients - 1) = 1;
  return matrix;
}

}  // namespace

DenseLayer PackLayer(const LayerShape& shape, const LayerWeights& weights, int dilation_px,
                     int group) {
  DenseLayer layer{.outputs = shape.outputs,
                   .inputs = shape.inputs,
                   .kernel_px = shape.kernel_px,
                   .dilation_px = dilation_px,
                   .kernel = cv::Mat1f(1, shape.outputs * shape.FanIn()),
                   .bias = weights.bias};
  const int taps = shape.kernel_px * shape.kernel_px;
  float* packed = layer.kernel[0];
  for (int first = 0; first < shape.outputs; first += group) {
    for (int tap = 0; tap < taps; ++tap) {
      for (int input = 0; input < shape.inputs; ++input) {
        for (int output = first; output < first + group; ++output) {
          *packed++ = weights.kernel[(output * shape.inputs + input) * taps + tap];
        }
      }
    }
  }
  return layer;
}

// Filtering is the transpose of multiplying polynomials, which Toom and Cook do point by point.
DenseLayer PackLayerForQuads(const LayerShape& shape, const LayerWeights& weights,
                             int dilation_px) {
  const int side = shape.kernel_px;
  const int points = kQuadPx + side - 1;
  const int group = ConvolutionGroup();
  CV_Assert(shape.inputs == 32 && points <= kMostPoints);
  DenseLayer layer = PackLayer(shape, weights, dilation_px, group);
  cv::Mat(ValuesFromCoefficients(points, points).inv().t())
      .convertTo(layer.points_from_inputs, CV_32F);
  cv::Mat(ValuesFromCoefficients(points, kQuadPx).t()).convertTo(layer.outputs_from_points, CV_32F);

  const cv::Mat1d points_from_columns = ValuesFromCoefficients(points, side);
  const int groups = shape.outputs / group;
  cv::Mat1d taps;  // A row for each group, row and column of the kernel.
  layer.kernel.reshape(1, groups * side * side).convertTo(taps, CV_64F);
  cv::Mat1f at_points(groups * points * side, taps.cols);
  for (int i = 0; i < at_points.rows; ++i) {
    const int first = (i / (points * side) * side + i % side) * side;
    cv::Mat(points_from_columns.row(i / side % points) * taps.rowRange(first, first + side))
        .convertTo(at_points.row(i), CV_32F);
  }
  layer.kernel = at_points;
  return layer;
}

}  // namespace stepbench
