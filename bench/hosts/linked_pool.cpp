#include "bench/hosts/linked_pool.h"

#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/os/parallel.h"
#include "core/os/stopwatch.h"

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

 private:
  struct Instance {
    std::unique_ptr<Detector> detector;
    bool warm = false;
    bool faulted = false;  // It may be in any state, so no other sequence gets it.
  };

  class Loan final : public Predictor {
   public:
    Loan(LinkedPool& pool, Instance instance) : pool_(pool), instance_(std::move(instance)) {}

    ~Loan() override {
      if (const std::scoped_lock lock(pool_.mutex_); !instance_.faulted) {
        pool_.idle_.push_back(std::move(instance_));
      }
    }

    void Start(const Calibration& calibration, const Zone& zone) override {
      size_ = calibration.camera.Size();
      try {
        if (!instance_.detector) {
          instance_.detector = pool_.factory_.make();
        }
        if (!instance_.detector) {
          throw std::runtime_error("its factory made no detector");
        }
        instance_.detector->StartSequence(calibration, zone);
      } catch (const InputError&) {
        throw;  // The settings are at fault, and every other sequence would fail alike.
      } catch (...) {
        instance_.faulted = true;
        lasting_fault_ = CaughtFault();
      }
    }

    Prediction Predict(const Frame& frame, int /*index*/, const Watch& watch) override {
      if (!lasting_fault_.empty()) {
        return Prediction::Failed(size_, lasting_fault_);
      }
      try {
        Prediction prediction;
        if (watch.timed && !watch.stages) {
          OnOneThread([&] { prediction = TimeDetection(frame); });
        } else {
          prediction.detection =
              instance_.detector->Detect(OwnCopy(frame, info_.inputs), watch.stages);
        }
        if (info_.task != Task::kKeepOut) {
          Accept(prediction.detection.score);
        }
        return prediction;
      } catch (const InputError& error) {
        return Prediction::Failed(size_, error.what(), /*bad_input=*/true);
      } catch (...) {
        instance_.faulted = true;
        // Later answers would rest on a state that has missed a frame, perhaps an unscored one.
        lasting_fault_ = info_.stateless ? "" : CaughtFault();
        return Prediction::Failed(size_, CaughtFault());
      }
    }

   private:
    Prediction TimeDetection(const Frame& frame) {
      // A detector with state warms up on the frames before the scored ones.
      if (!std::exchange(instance_.warm, true) && info_.stateless) {
        std::ignore = instance_.detector->Detect(OwnCopy(frame, info_.inputs), {});
      }
      const Frame own = OwnCopy(frame, info_.inputs);
      const Stopwatch stopwatch;
      return {.detection = instance_.detector->Detect(own, {}), .time_ms = stopwatch.UnbrokenMs()};
    }

    void Accept(cv::Mat1b& score) const {
      if (score.size() != size_) {
        throw std::runtime_error(fmt::format("its score image is {}x{}, not {}x{}", score.cols,
                                             score.rows, size_.width, size_.height));
      }
      score = score.clone();  // The detector may reuse its buffer.
      pool_.NoteScores(score);
    }

    LinkedPool& pool_;
    DetectorInfo info_ = pool_.Info();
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
