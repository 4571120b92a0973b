#include "detectors/patch_cnn/dense_network.h"

#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "detectors/patch_cnn/dense_layer.h"

namespace stepbench {
namespace {

// Narrow enough for a tile's live rows to stay in the cache, and tall so that little is computed
// twice. Tiles do not depend on the number of threads, so neither does any bit.
constexpr int kTileWidthPx = 186;
constexpr int kTileHeightPx = 480;

// A convolution or a pool that is fed row by row, and keeps only the rows under its kernel.
class RowFilter {
 public:
  using Arithmetic = decltype(&ConvolveRow);

  RowFilter(Arithmetic arithmetic, const DenseLayer& layer, int kernel_px, int channels,
            int input_width_px, int output_width_px)
      : arithmetic_(arithmetic),
        layer_(&layer),
        reach_px_((kernel_px - 1) * layer.dilation_px),
        output_width_px_(output_width_px),
        ring_(reach_px_ + 1, (input_width_px + kRowSlackPx) * channels, 0.0F),
        taps_(kernel_px) {}

  // Where the next row of input must be written.
  float* NextInput() { return ring_[received_++ % ring_.rows]; }

  [[nodiscard]] bool Ready() const { return received_ > reach_px_; }

  void Emit(float* out) {
    for (int tap = 0; tap < std::ssize(taps_); ++tap) {
      taps_[tap] = ring_[(received_ + tap * layer_->dilation_px) % ring_.rows];
    }
    arithmetic_(*layer_, taps_, output_width_px_, out);
  }

 private:
  Arithmetic arithmetic_;
  const DenseLayer* layer_;
  int reach_px_;
  int output_width_px_;
  cv::Mat1f ring_;
  std::vector<const float*> taps_;
  int received_ = 0;
};

std::vector<RowFilter> FilterChain(const std::array<DenseLayer, 4>& layers, int width_px) {
  std::vector<RowFilter> chain;
  for (const DenseLayer& layer : layers) {
    const int side = layer.kernel_px;
    const int convolved_px = width_px - (side - 1) * layer.dilation_px;
    if (&layer == &layers.back()) {
      chain.emplace_back(LogitsRow, layer, side, layer.inputs, width_px, convolved_px);
      break;
    }
    if (const int points = layer.points_from_inputs.rows; points > 0) {
      chain.emplace_back(RowToPoints, layer, 1, layer.inputs, width_px, convolved_px);
      chain.emplace_back(ConvolveQuads, layer, side, layer.inputs,
                         points * layer.QuadsIn(convolved_px), convolved_px);
    } else {
      chain.emplace_back(ConvolveRow, layer, side, layer.inputs, width_px, convolved_px);
    }
    width_px = convolved_px - layer.dilation_px;
    chain.emplace_back(PoolRow, layer, 2, layer.outputs, convolved_px, width_px);
  }
  return chain;
}

void ClassifyTile(const std::array<DenseLayer, 4>& layers, const cv::Mat& input, cv::Mat3f logits) {
  std::vector<RowFilter> chain = FilterChain(layers, input.cols);
  for (int row = 0, rows_done = 0; row < input.rows; ++row) {
    std::copy_n(input.ptr<float>(row), input.cols * input.channels(), chain[0].NextInput());
    for (std::size_t i = 0; i < chain.size() && chain[i].Ready(); ++i) {
      const bool last = i + 1 == chain.size();
      chain[i].Emit(last ? logits.ptr<float>(rows_done++) : chain[i + 1].NextInput());
    }
  }
}

// Even tiles, each shrunk to what is wanted of it.
std::vector<cv::Rect> WantedTiles(cv::Size size, const cv::Mat1b& wanted) {
  const int across = cv::divUp(size.width, kTileWidthPx);
  const int down = cv::divUp(size.height, kTileHeightPx);
  const auto corner = [&](int i, int j) {
    return cv::Point(size.width * i / across, size.height * j / down);
  };
  std::vector<cv::Rect> tiles;
  for (int j = 0; j < down; ++j) {
    for (int i = 0; i < across; ++i) {
      const cv::Rect whole(corner(i, j), corner(i + 1, j + 1));
      const cv::Rect tile =
          wanted.empty() ? whole : cv::boundingRect(wanted(whole).clone()) + whole.tl();
      if (!tile.empty()) {
        tiles.push_back(tile);
      }
    }
  }
  return tiles;
}

}  // namespace

DenseNetwork::DenseNetwork(const Weights& weights) : architecture_(weights.architecture) {
  CV_Assert(!architecture_.padded);
  const std::array<LayerShape, 4> shapes = architecture_.Layers();
  layers_ = {PackLayer(shapes[0], weights.layers[0], /*dilation_px=*/1, ConvolutionGroup()),
             PackLayerForQuads(shapes[1], weights.layers[1], /*dilation_px=*/2),
             PackLayerForQuads(shapes[2], weights.layers[2], /*dilation_px=*/4),
             PackLayer(shapes[3], weights.layers[3], /*dilation_px=*/8, /*group=*/1)};
}

cv::Mat3f DenseNetwork::Classify(const cv::Mat& input, const cv::Mat1b& wanted) const {
  const cv::Size context(architecture_.patch_px - 1, architecture_.patch_px - 1);
  const cv::Size size = input.size() - context;
  CV_Assert(input.type() == CV_32FC(architecture_.inputs.Count()) && !size.empty());
  CV_Assert(wanted.empty() || wanted.size() == size);
  cv::Mat3f logits = cv::Mat3f::zeros(size);
  const std::vector<cv::Rect> tiles = WantedTiles(size, wanted);
  ParallelFor(static_cast<int>(tiles.size()), [&](std::size_t i) {
    ClassifyTile(layers_, input(tiles[i] + context), logits(tiles[i]));
  });
  return logits;
}

}  // namespace stepbench
