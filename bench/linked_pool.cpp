#include "bench/linked_pool.h"

#include <functional>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/parallel.h"
#include "core/stopwatch.h"

namespace stepbench {
namespace {

// The images that a detector reads. They are copies, since `const` does not guard a cv::Mat's
// pixels, and what one detector sees must not depend on who runs beside it.
Frame OwnCopy(const Frame& frame, Channels inputs) {
  Frame copy = frame;
  copy.colour = inputs.colour ? frame.colour : std::nullopt;
  copy.depth = inputs.depth ? frame.depth : std::nullopt;
  if (copy.colour) {
    copy.colour->bgr = frame.colour->bgr.clone();
  }
  if (copy.depth) {
    copy.depth->counts = frame.depth->counts.clone();
  }
  return copy;
}

// Describes the exception that is being handled.
std::string CaughtFault() {
  try {
    throw;
  } catch (const std::exception& error) {
    return *error.what() != '\0' ? error.what() : "threw an exception without a message";
  } catch (...) {
    return "threw something that is not a std::exception";
  }
}

// Why `call` failed, or nothing. An InputError passes: it says that the settings are at fault, and
// every other sequence would fail alike.
std::string FaultInSettingUp(const std::function<void()>& call) {
  try {
    call();
    return "";
  } catch (const InputError&) {
    throw;
  } catch (...) {
    return CaughtFault();
  }
}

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
    return std::make_unique<Loan>(*this, std::move(instance));
  }

  Prediction DetectOnce(const Calibration& calibration, const Zone& zone, const Frame& frame,
                        const StageSink& stages) override {
    Prediction prediction;
    const std::string fault = FaultInSettingUp([&] {
      const std::unique_ptr<Detector> detector = Make();
      detector->StartSequence(calibration, zone);
      prediction.detection = detector->Detect(OwnCopy(frame, factory_.info.inputs), stages);
      Accept(prediction.detection, factory_.info.inputs.depth || !frame.colour
                                       ? calibration.camera.Size()
                                       : frame.colour->bgr.size());
    });
    return fault.empty() ? prediction : Prediction::Failed(calibration.camera.Size(), fault);
  }

 private:
  [[nodiscard]] std::unique_ptr<Detector> Make() const {
    std::unique_ptr<Detector> detector = factory_.make();
    if (!detector) {
      throw std::runtime_error("its factory made no detector");
    }
    return detector;
  }

  void Accept(Detection& detection, cv::Size size) {
    if (detection.score.size() != size) {
      throw std::runtime_error(fmt::format("its score image is {}x{}, not {}x{}",
                                           detection.score.cols, detection.score.rows, size.width,
                                           size.height));
    }
    detection.score = detection.score.clone();  // The detector may reuse its buffer.
    NoteScores(detection.score);
  }

  struct Instance {
    std::unique_ptr<Detector> detector;
    bool warm = false;
    bool faulted = false;  // It may be in any state, so no other sequence gets it.
  };

  class Loan final : public Predictor {
   public:
    Loan(LinkedPool& pool, Instance instance)
        : Predictor(pool.name(), pool.Info()), pool_(pool), instance_(std::move(instance)) {
      timed_alone = ThreadCount() == 1;
    }

    ~Loan() override {
      if (const std::scoped_lock lock(pool_.mutex_); !instance_.faulted) {
        pool_.idle_.push_back(std::move(instance_));
      }
    }

    void Start(const Calibration& calibration, const Zone& zone) override {
      size_ = calibration.camera.Size();
      lasting_fault_ = FaultInSettingUp([&] {
        if (!instance_.detector) {
          instance_.detector = pool_.Make();
        }
        instance_.detector->StartSequence(calibration, zone);
      });
      instance_.faulted = !lasting_fault_.empty();
    }

    Prediction Predict(const Frame& frame, int /*index*/) override {
      if (!lasting_fault_.empty()) {
        return Prediction::Failed(size_, lasting_fault_);
      }
      try {
        Prediction prediction;
        OnOneThread([&] { prediction = TimeDetection(frame); });
        return prediction;
      } catch (const InputError& error) {  // The frame is at fault, and not the detector.
        return Prediction::Failed(size_, error.what());
      } catch (...) {
        instance_.faulted = true;
        // Later answers would rest on a state that has missed a frame, perhaps an unscored one.
        lasting_fault_ = info.stateless ? "" : CaughtFault();
        return Prediction::Failed(size_, CaughtFault());
      }
    }

   private:
    Prediction TimeDetection(const Frame& frame) {
      // A detector with state warms up on the frames before the scored ones.
      if (!std::exchange(instance_.warm, true) && info.stateless) {
        std::ignore = instance_.detector->Detect(OwnCopy(frame, info.inputs), {});
      }
      const Frame own = OwnCopy(frame, info.inputs);
      const Stopwatch stopwatch;
      Prediction prediction{.detection = instance_.detector->Detect(own, stages)};
      prediction.time_ms = stages ? std::nullopt : stopwatch.UnbrokenMs();
      pool_.Accept(prediction.detection, size_);
      return prediction;
    }

    LinkedPool& pool_;
    Instance instance_;
    cv::Size size_;
    std::string lasting_fault_;  // Fails the rest of the sequence.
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
