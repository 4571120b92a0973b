#include "bench/detector_pool.h"

#include <chrono>
#include <map>
#include <ranges>

#include "bench/training/recipe.h"
#include "core/error.h"
#include "core/parallel.h"
#include "detectors/registry.h"

namespace stepbench {
namespace {

std::shared_ptr<DetectorPool> ConfigurePool(const Options& options, const std::string& name,
                                            const DetectorKind& kind) {
  const auto first = std::ssize(options.declarations());
  const auto configure = kind.name == "patch-cnn" ? ConfigurePatchCnnWithRecipe : kind.configure;
  DetectorFactory factory = configure(options.Section("detector").Section(name));
  return std::make_shared<DetectorPool>(
      name, std::move(factory),
      std::vector(options.declarations().begin() + first, options.declarations().end()));
}

}  // namespace

class DetectorPool::Loan final : public Predictor {
 public:
  Loan(DetectorPool& pool, Instance instance)
      : Predictor(pool.name_, pool.factory_.info), pool_(pool), instance_(std::move(instance)) {
    timed_alone = ThreadCount() == 1;
  }

  ~Loan() override {
    const std::scoped_lock lock(pool_.mutex_);
    pool_.idle_.push_back(std::move(instance_));
  }

  void Start(const Calibration& calibration, const Zone& zone) override {
    size_ = calibration.camera.Size();
    instance_.detector->StartSequence(calibration, zone);
  }

  Prediction Predict(const Frame& frame, int /*index*/) override {
    Frame seen = frame;  // What a detector sees must not depend on who runs beside it.
    seen.colour = info.inputs.colour ? frame.colour : std::nullopt;
    seen.depth = info.inputs.depth ? frame.depth : std::nullopt;
    Prediction prediction;
    try {
      OnOneThread([&] { prediction = TimeDetection(seen); });
    } catch (const std::exception& error) {
      prediction = {.detection = {.score = cv::Mat1b::zeros(size_)}, .failure = error.what()};
    }
    return prediction;
  }

 private:
  Prediction TimeDetection(const Frame& frame) {
    // A detector with state warms up on the frames before the scored ones.
    if (!std::exchange(instance_.warm, true) && info.stateless) {
      std::ignore = instance_.detector->Detect(frame, {});
    }
    const auto start = std::chrono::steady_clock::now();
    Detection detection = instance_.detector->Detect(frame, stages);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (detection.score.size() != size_) {
      throw std::runtime_error(fmt::format("its score image is {}x{}, not {}x{}",
                                           detection.score.cols, detection.score.rows, size_.width,
                                           size_.height));
    }
    detection.score = detection.score.clone();  // The detector may reuse its buffer.
    return {.detection = std::move(detection),
            .time_ms = stages ? std::nullopt : std::optional(time.count())};
  }

  DetectorPool& pool_;
  Instance instance_;
  cv::Size size_;
};

DetectorPool::DetectorPool(std::string name, DetectorFactory factory,
                           std::vector<Declaration> options)
    : name_(std::move(name)), factory_(std::move(factory)), options_(std::move(options)) {}

std::string DetectorPool::Identity() const {
  std::string identity = name_;
  for (const Declaration& option : options_) {
    identity += fmt::format(" {}", option.value.Toml());
  }
  return identity;
}

std::unique_ptr<Predictor> DetectorPool::Borrow() {
  Instance instance;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    instance = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!instance.detector) {
    instance.detector = factory_.make();
  }
  return std::make_unique<Loan>(*this, std::move(instance));
}

std::vector<std::shared_ptr<DetectorPool>> ConfigureDetectors(Options options) {
  std::vector<std::string> entries;
  options.Texts(
      "detectors", entries,
      "The detectors to run on the same frames; NAME=KIND gives one a second set of options");
  std::map<std::string, const DetectorKind*> kinds;
  std::map<std::string, std::shared_ptr<DetectorPool>> configured;
  for (const DetectorKind& kind : DetectorKinds()) {
    const std::string name(kind.name);
    kinds[name] = &kind;
    configured[name] = ConfigurePool(options, name, kind);
  }

  std::vector<std::shared_ptr<DetectorPool>> pools;
  for (const std::string& entry : entries) {
    const std::string name = entry.substr(0, entry.find('='));
    const std::string kind = entry.substr(entry.find('=') + 1);
    if (!kinds.contains(kind)) {
      options.Refuse("detectors", fmt::format("there is no detector {}. Choose from: {}.", kind,
                                              fmt::join(std::views::keys(kinds), ", ")));
    }
    const auto fits_a_key = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '-' || c == '_';
    };
    if (name != kind &&
        (name.empty() || configured.contains(name) || !std::ranges::all_of(name, fits_a_key))) {
      options.Refuse("detectors",
                     fmt::format(R"("{}" must be a new name of letters, digits, - and _.)", name));
    }
    if (std::ranges::count(pools, name, &DetectorPool::name) > 0) {
      options.Refuse("detectors", fmt::format("must name {} only once.", name));
    }
    if (name != kind) {
      configured[name] = ConfigurePool(options, name, *kinds[kind]);
    }
    pools.push_back(configured[name]);
  }
  return pools;
}

}  // namespace stepbench
