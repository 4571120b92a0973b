#include "bench/linked_pool.h"

#include <chrono>
#include <mutex>
#include <utility>

#include "core/parallel.h"

namespace stepbench {
namespace {

class LinkedPool final : public DetectorPool {
 public:
  LinkedPool(std::string name, DetectorFactory factory, std::vector<Declaration> options)
      : DetectorPool(std::move(name), std::move(options)), factory_(std::move(factory)) {}

  DetectorInfo Info() override { return factory_.info; }

  std::unique_ptr<Predictor> Borrow() override {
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

  Prediction DetectOnce(const Calibration& calibration, const Zone& zone, const Frame& frame,
                        const StageSink& stages) override {
    const std::unique_ptr<Detector> detector = factory_.make();
    detector->StartSequence(calibration, zone);
    return {detector->Detect(frame, stages)};
  }

 private:
  struct Instance {
    std::unique_ptr<Detector> detector;
    bool warm = false;
  };

  class Loan final : public Predictor {
   public:
    Loan(LinkedPool& pool, Instance instance)
        : Predictor(pool.name(), pool.Info()), pool_(pool), instance_(std::move(instance)) {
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
        prediction = Prediction::Failed(size_, error.what());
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
      const std::chrono::duration<double, std::milli> time =
          std::chrono::steady_clock::now() - start;
      if (detection.score.size() != size_) {
        throw std::runtime_error(fmt::format("its score image is {}x{}, not {}x{}",
                                             detection.score.cols, detection.score.rows,
                                             size_.width, size_.height));
      }
      detection.score = detection.score.clone();  // The detector may reuse its buffer.
      return {.detection = std::move(detection),
              .time_ms = stages ? std::nullopt : std::optional(time.count())};
    }

    LinkedPool& pool_;
    Instance instance_;
    cv::Size size_;
  };

  DetectorFactory factory_;
  std::mutex mutex_;
  std::vector<Instance> idle_;
};

}  // namespace

std::shared_ptr<DetectorPool> MakeLinkedPool(std::string name, DetectorFactory factory,
                                             std::vector<Declaration> options) {
  return std::make_shared<LinkedPool>(std::move(name), std::move(factory), std::move(options));
}

}  // namespace stepbench
