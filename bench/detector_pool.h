#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "bench/exec/command_files.h"
#include "bench/predictor.h"
#include "core/options.h"

namespace stepbench {

// The instances of one detector with one set of options. A sequence borrows one, so that there are
// never more than there are threads, and each is made only once.
class DetectorPool {
 public:
  DetectorPool(std::string name, std::vector<Declaration> options)
      : name_(std::move(name)), options_(std::move(options)) {}
  virtual ~DetectorPool() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Declaration>& options() const { return options_; }

  // The name and the options' values.
  [[nodiscard]] std::string Identity() const;

  // Whether it was given as NAME=exec:COMMAND.
  [[nodiscard]] virtual bool IsCommand() const { return false; }

  // Those that its command names.
  [[nodiscard]] virtual std::vector<CommandFile> Files() const { return {}; }

  // Of all its answers so far, or 2 for anything higher. See score_range.h.
  [[nodiscard]] int highest_score() const { return highest_score_; }
  void NoteScores(const cv::Mat1b& score);
  void RefuseMasksOfZeroAndOne() const;

  // For fair timing. One process can be a tenth slower than its twin for life, by the luck of its
  // memory layout or hash seed, and only many lives average that out.
  virtual void RenewOften() {}

  // A command is started to learn this, and InputError is thrown if it does not greet.
  [[nodiscard]] virtual DetectorInfo Info() = 0;

  // Refuses a command that does not start. Call it before any work.
  void Check() { std::ignore = Info(); }

  // The predictor times each call, and turns a detector's faults into failed frames. The pool must
  // outlive it. While all of a command's workers are lent this waits, so a thread may hold only one
  // loan from a pool, and must borrow from several pools in the order of their list.
  [[nodiscard]] virtual std::unique_ptr<Predictor> Borrow() = 0;

  // For a frame that stands alone. It may use every thread, and only an InputError passes.
  [[nodiscard]] virtual Prediction DetectOnce(const Calibration& calibration, const Zone& zone,
                                              const Frame& frame, const StageSink& stages) = 0;

 private:
  std::string name_;
  std::vector<Declaration> options_;
  std::atomic<int> highest_score_ = 0;
};

// Reads `detectors`, and [detector.NAME] for every known detector, listed or not. Starts nothing.
[[nodiscard]] std::vector<std::shared_ptr<DetectorPool>> ConfigureDetectors(Options options);

}  // namespace stepbench
