#include "detectors/patch_cnn/patch_cnn.h"

#include <opencv2/imgproc.hpp>
#include <tbb/parallel_for.h>

#include "core/error.h"
#include "core/files.h"
#include "detectors/common/point_cloud.h"
#include "detectors/ground_mask/ground_mask.h"
#include "detectors/patch_cnn/dense_network.h"
#include "detectors/patch_cnn/network_input.h"

namespace stepbench {
namespace {

using SharedNetwork = std::shared_ptr<const DenseNetwork>;

SharedNetwork LoadNetwork(std::string_view bytes, std::string_view origin) {
  const Weights weights = Weights::Parse(bytes, origin);
  if (weights.architecture.padded) {
    throw InputError(
        "{} holds a padded network, which patch-cnn cannot run densely. Train an unpadded one.",
        origin);
  }
  if (weights.architecture.channels != kInputChannels) {
    throw InputError("{} takes {} channels, but patch-cnn gives {}. Train it on surface normals.",
                     origin, weights.architecture.channels, kInputChannels);
  }
  return std::make_shared<const DenseNetwork>(weights);
}

SharedNetwork BuiltInNetwork() {
  static const SharedNetwork kNetwork = [] {
    constexpr std::string_view kName = "variant-5.weights";
    const std::optional<std::string_view> bytes = FindResource(BuiltInWeights(), kName);
    if (!bytes) {
      throw InputError(
          "this build has no {}. Make weights with `stepbench train`, and name the file in "
          "detector.patch-cnn.weights.",
          kName);
    }
    return LoadNetwork(*bytes, kName);
  }();
  return kNetwork;
}

void WriteStepScores(const cv::Mat3f& logits, const cv::Mat1b& wanted, cv::Mat1b score) {
  tbb::parallel_for(0, logits.rows, [&](int row) {
    for (int col = 0; col < logits.cols; ++col) {
      if (wanted(row, col) != 0) {
        score(row, col) = cvRound(255 * StepProbability(std::to_array(logits(row, col).val)));
      }
    }
  });
}

cv::Mat3b NormalsPicture(const cv::Mat& input, cv::Rect area, cv::Size image) {
  cv::Mat3b picture = cv::Mat3b::zeros(image);
  const cv::Rect inside = area & cv::Rect({}, image);
  input(inside - area.tl()).convertTo(picture(inside), CV_8U, 127.5, 127.5);
  return picture;
}

class PatchCnn : public Detector {
 public:
  PatchCnn(SharedNetwork network, GroundMask mask)
      : network_(std::move(network)), mask_(std::move(mask)) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    calibration_ = calibration;
    zone_ = zone;
    mask_.StartSequence();
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    const PointCloud cloud(frame.depth.value());
    Detection detection{.score = cv::Mat1b::zeros(cloud.Size())};
    const cv::Rect window = InputArea(network_->architecture(), {0, 0, 1, 1});
    const cv::Mat1b wanted =
        mask_.Restrict(ZoneMask(cloud, calibration_, zone_), window, frame, stages);
    const cv::Rect pixels = cv::boundingRect(wanted);
    if (pixels.empty()) {
      return detection;
    }
    const cv::Rect area = InputArea(network_->architecture(), pixels);
    const cv::Mat input = NetworkInput(frame, area);
    const cv::Mat3f logits = network_->Classify(input, wanted(pixels));
    WriteStepScores(logits, wanted(pixels), detection.score(pixels));
    if (stages) {
      stages("normals", NormalsPicture(input, area, cloud.Size()));
      stages("step-probability", detection.score);
    }
    return detection;
  }

 private:
  SharedNetwork network_;
  GroundMask mask_;
  Calibration calibration_;
  Zone zone_;
};

}  // namespace

DetectorFactory ConfigurePatchCnn(Options options) {
  std::filesystem::path path;
  options.Path("weights", path, "A file from `stepbench train`; empty for the built-in weights");
  const SharedNetwork given = path.empty() ? nullptr : LoadNetwork(ReadFile(path), path.string());
  const GroundMask mask(options);
  return {
      .info = mask.Amend({.task = Task::kStepEdge, .inputs = {.depth = true}, .stateless = true}),
      .make = [given, mask] {
        return std::make_unique<PatchCnn>(given ? given : BuiltInNetwork(), mask);
      }};
}

}  // namespace stepbench
