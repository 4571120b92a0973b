#include "bench/hosts/exec/exec_pool.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "core/error.h"
#include "core/os/parallel.h"

namespace stepbench {
namespace {

bool SameGreeting(const DetectorInfo& a, const DetectorInfo& b) {
  return a.task == b.task && a.stateless == b.stateless && a.inputs.colour == b.inputs.colour &&
         a.inputs.depth == b.inputs.depth;
}

class ExecPool final : public DetectorPool {
 public:
  ExecPool(std::string name, ExecOptions exec, std::vector<Declaration> options)
      : DetectorPool(std::move(name), std::move(options)), exec_(std::move(exec)) {}

  [[nodiscard]] bool IsCommand() const override { return true; }

  [[nodiscard]] std::vector<CommandFile> Files() const override {
    return FilesOfCommand(exec_.command, exec_.folder);
  }

  [[nodiscard]] bool Scarce() const override { return exec_.workers < ThreadCount(); }

  void RenewOften() override { renews_ = true; }

  DetectorInfo Info() override {
    const std::scoped_lock lock(mutex_);
    if (!info_ && refusal_.empty()) {
      try {
        info_ = idle_.emplace_back(std::make_unique<DetectorProcess>(exec_))->info();
      } catch (const DetectorFailure& failure) {
        refusal_ = failure.what();
      }
    }
    if (!info_) {
      throw InputError(
          "the detector {} did not start: `{}` {}\nRun that in a shell, in {}. Its first line must "
          R"(be a greeting such as {{"task": "step-edge"}}, flushed within )"
          "detector.{}.startup_timeout_s.",
          name(), exec_.command, refusal_,
          exec_.folder.empty() ? "this folder" : exec_.folder.string(), name());
    }
    return *info_;
  }

  std::unique_ptr<Predictor> Borrow() override { return std::make_unique<Loan>(*this); }

 private:
  using Process = std::unique_ptr<DetectorProcess>;

  // One of the `workers` places, with or without a running process.
  class Loan final : public Predictor {
   public:
    explicit Loan(ExecPool& pool) : pool_(pool), info_(pool.Info()), process_(pool.TakePlace()) {}

    ~Loan() override { pool_.GiveBack(std::move(process_)); }

    void Start(const Calibration& calibration, const Zone& zone) override {
      size_ = calibration.camera.Size();
      failure_.clear();
      Attempt([&] {
        // The last sequence must not cost this one.
        if (!process_ || !process_->Ready() || (pool_.renews_ && process_->Old())) {
          process_.reset();
          process_ = pool_.Launch(info_);
        }
        process_->StartSequence(calibration, zone);
      });
    }

    Prediction Predict(const Frame& frame, int /*index*/, const Watch& watch) override {
      Prediction prediction;
      if (process_) {
        Attempt([&] { prediction = process_->Detect(frame, watch.stages); });
        pool_.NoteScores(prediction.detection.score);
      }
      return process_ ? prediction : Prediction::Failed(size_, failure_);
    }

   private:
    void Attempt(const std::function<void()>& talk) {
      try {
        talk();
      } catch (const DetectorFailure& failure) {
        failure_ = failure.what();
        process_.reset();
      }
    }

    ExecPool& pool_;
    DetectorInfo info_;
    Process process_;
    cv::Size size_;
    std::string failure_;
  };

  Process TakePlace() {
    std::unique_lock lock(mutex_);
    place_freed_.wait(lock, [&] { return lent_ < exec_.workers; });
    ++lent_;
    Process process;
    if (!idle_.empty()) {
      process = std::move(idle_.back());
      idle_.pop_back();
    }
    return process;
  }

  void GiveBack(Process process) {
    const std::scoped_lock lock(mutex_);
    if (process) {
      idle_.push_back(std::move(process));
    }
    --lent_;
    place_freed_.notify_one();
  }

  // Gives up for good once failed starts in a row have taken as long as two timeouts.
  Process Launch(const DetectorInfo& expected) {
    if (const std::scoped_lock lock(mutex_); wasted_s_ >= 2 * exec_.startup_timeout_s) {
      throw DetectorFailure(refusal_);
    }
    const Stopwatch stopwatch;
    try {
      Process process = std::make_unique<DetectorProcess>(exec_);
      if (!SameGreeting(process->info(), expected)) {
        throw DetectorFailure("changed its greeting");
      }
      const std::scoped_lock lock(mutex_);
      wasted_s_ = 0;
      return process;
    } catch (const DetectorFailure& failure) {
      const std::scoped_lock lock(mutex_);
      wasted_s_ += stopwatch.Seconds();
      refusal_ = fmt::format("could not be started again: it {}", failure.what());
      throw DetectorFailure(refusal_);
    }
  }

  ExecOptions exec_;
  std::mutex mutex_;
  std::condition_variable place_freed_;
  bool renews_ = false;
  int lent_ = 0;
  std::vector<Process> idle_;
  std::optional<DetectorInfo> info_;
  std::string refusal_;  // Why the last start failed.
  double wasted_s_ = 0;
};

}  // namespace

std::shared_ptr<DetectorPool> MakeExecPool(std::string name, ExecOptions exec,
                                           std::vector<Declaration> options) {
  return std::make_shared<ExecPool>(std::move(name), std::move(exec), std::move(options));
}

}  // namespace stepbench
