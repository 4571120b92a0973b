#include "bench/floors/injection.h"

#include "sim/depth/inverse_depth.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

cv::Mat1f Nearness(const cv::Mat1f& depth_m) {
  cv::Mat1f nearness;
  InvertDepth(depth_m, nearness);
  return nearness;
}

}  // namespace

Injected InjectStep(const DepthImage& depth, const FloorView& floor, const Rendering& stepped,
                    const DepthSensor& sensor, const Random& random, int frame) {
  constexpr float kRounding = 1.0001F;
  const Intrinsics& camera = depth.camera;
  const cv::Mat1f real = Nearness(depth.Metres());
  const cv::Mat1f flat = Nearness(RenderPlane(camera, floor.plane).depth_m);
  const cv::Mat1f step =
      Nearness(MeasureDepth(stepped, {}, camera, sensor.Optics(), random, frame));

  Injected injected{.usable = floor.parts == FloorView::kClear};
  cv::Mat1f result = real.clone();
  std::vector<int> last_clear_rows(real.cols, real.rows);
  for (int row = real.rows - 1; row >= 0; --row) {
    for (int col = 0; col < real.cols; ++col) {
      const cv::Point at(col, row);
      const bool raised = step(at) > kRounding * flat(at);
      if (floor.parts(at) != FloorView::kOther) {
        result(at) = real(at) > 0 && step(at) > 0 ? real(at) + (step(at) - flat(at)) : 0;
        last_clear_rows[col] = floor.parts(at) == FloorView::kClear ? row : last_clear_rows[col];
      } else if (raised && step(at) > real(at) && (real(at) > 0 || flat(at) == 0)) {
        // No floor was measured here, so the error is that of the floor below, mirrored.
        const cv::Point twin(col, std::min(2 * last_clear_rows[col] - row, real.rows - 1));
        const bool measured = floor.parts(twin) == FloorView::kClear && real(twin) > 0;
        result(at) = step(at) + (measured ? real(twin) - flat(twin) : 0);
        injected.usable(at) = 255;
      }
    }
  }
  injected.depth = DepthImage::Quantise(Nearness(result), camera, depth.counts_per_m);
  return injected;
}

}  // namespace stepbench
