// The whole of stepbench, with one more detector linked in.
//   build/example_registered run quick-robot --detector off-floor -o runs/mine
#include "bench/cli/program.h"
#include "detectors/registry.h"

namespace stepbench {
namespace {

// Walks up each column of the depth image, and marks where it leaves the floor.
class OffFloor final : public Detector {
 public:
  explicit OffFloor(double margin_m) : margin_m_(margin_m) {}

  void StartSequence(const Calibration& calibration, const Zone& /*zone*/) override {
    calibration_ = calibration;
  }

  Detection Detect(const Frame& frame, const StageSink& /*stages*/) override {
    const cv::Mat1f depth_m = frame.depth->Metres();
    const auto rays = RaysOf(calibration_.camera);
    const Eigen::Isometry3f base_from_camera = calibration_.base_from_camera.cast<float>();
    cv::Mat1b score = cv::Mat1b::zeros(depth_m.size());
    for (int col = 0; col < score.cols; ++col) {
      for (int row = score.rows - 1, off_floor = 0; row >= 0 && off_floor < 3; --row) {
        const float z_m = depth_m(row, col);
        const float height_m = (base_from_camera * (z_m * (*rays)(row, col))).z();
        off_floor = z_m > 0 && std::abs(height_m) > margin_m_ + 0.01 * z_m ? off_floor + 1 : 0;
        if (off_floor == 3) {
          score(cv::Rect(col, row, 1, 3)) = 255;
        }
      }
    }
    return {.score = score};
  }

 private:
  double margin_m_;
  Calibration calibration_;
};

DetectorFactory ConfigureOffFloor(Options options) {
  double margin_m = 0.005;
  options.Number("margin_m", margin_m, {0, 1}, "How far from the floor a point must be");
  return {.info = {.task = Task::kStepEdge, .inputs = {.depth = true}, .stateless = true},
          .make = [=] { return std::make_unique<OffFloor>(margin_m); }};
}

}  // namespace
}  // namespace stepbench

int main(int argc, char** argv) {
  stepbench::RegisterDetector(
      {"off-floor", "Where each column leaves the floor", stepbench::ConfigureOffFloor});
  return stepbench::Main(argc, argv);
}
