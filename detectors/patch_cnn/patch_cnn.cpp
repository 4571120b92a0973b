#include "detectors/patch_cnn/patch_cnn.h"

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "detectors/common/point_cloud.h"
#include "detectors/ground_mask/ground_mask.h"
#include "detectors/patch_cnn/dense_network.h"
#include "detectors/patch_cnn/network_input.h"

namespace stepbench {
namespace {

using SharedNetwork = std::shared_ptr<const DenseNetwork>;

void RefusePadding(const Architecture& architecture, std::string_view origin) {
  if (architecture.padded) {
    throw InputError(
        "{} holds a padded network, which patch-cnn cannot run densely. Train an unpadded one.",
        origin);
  }
}

WeightsSource ParsedWeights(std::string_view bytes, const std::string& origin) {
  const auto weights = std::make_shared<const Weights>(Weights::Parse(bytes, origin));
  return {origin, weights->architecture, [weights] { return *weights; }};
}

WeightsSource DeclareWeights(Options options) {
  std::filesystem::path path;
  options.Path("weights", path, "A file from `stepbench train`; empty for the built-in weights");
  std::string name = "variant-5";
  options.Choice("built_in", name, {"variant-5", "variant-10"},
                 "Normals at 32 px for every rig, or at 64 px by the paper's recipe");
  if (!path.empty()) {
    return ParsedWeights(ReadFile(path), path.string());
  }
  const auto load = [name] {
    const std::optional<std::string_view> bytes = FindResource(BuiltInWeights(), name + ".weights");
    if (!bytes) {
      throw InputError(
          "this build has no {}.weights. Make weights with `stepbench train`, and name the file in "
          "detector.patch-cnn.weights.",
          name);
    }
    return Weights::Parse(*bytes, name);
  };
  return {name, Architecture::OfVariant(name == "variant-5" ? 5 : 10), load};
}

void WriteStepScores(const cv::Mat3f& logits, const cv::Mat1b& wanted, cv::Mat1b score) {
  ParallelFor(logits.rows, [&](int row) {
    for (int col = 0; col < logits.cols; ++col) {
      if (wanted(row, col) != 0) {
        score(row, col) = cvRound(255 * StepProbability(std::to_array(logits(row, col).val)));
      }
    }
  });
}

cv::Mat3b NormalsPicture(const Frame& frame, cv::Rect area, bool ransac) {
  const cv::Size image = frame.depth->counts.size();
  cv::Mat3b picture = cv::Mat3b::zeros(image);
  const cv::Rect inside = area & cv::Rect({}, image);
  NetworkInput(frame, inside, {.ransac = ransac}).convertTo(picture(inside), CV_8U, 127.5, 127.5);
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
    const cv::Mat input = NetworkInput(frame, area, network_->architecture().inputs);
    const cv::Mat3f logits = network_->Classify(input, wanted(pixels));
    WriteStepScores(logits, wanted(pixels), detection.score(pixels));
    if (stages) {
      stages("normals", NormalsPicture(frame, area, network_->architecture().inputs.ransac));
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
  return ConfigurePatchCnnFrom(std::move(options), std::nullopt);
}

DetectorFactory ConfigurePatchCnnFrom(Options options, const std::optional<WeightsSource>& other) {
  const WeightsSource source = other.value_or(DeclareWeights(options));
  RefusePadding(source.architecture, source.name);
  const Channels inputs{.colour = source.architecture.inputs.NeedColour(), .depth = true};
  const GroundMask mask(options);
  const auto make = [source, mask] {
    return std::make_unique<PatchCnn>(std::make_shared<const DenseNetwork>(source.load()), mask);
  };
  return {mask.Amend(
              {.task = Task::kStepEdge, .inputs = inputs, .stateless = true, .range_bound = true}),
          make};
}

}  // namespace stepbench
