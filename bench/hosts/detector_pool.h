#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "bench/hosts/exec/command_files.h"
#include "bench/prediction.h"
#include "core/config/options.h"
#include "core/os/parallel.h"
#include "detectors/registry.h"

namespace stepbench {

// How a frame's detection is watched.
struct Watch {
  StageSink stages;   // Drawing them takes time, so the call is then not timed.
  bool timed = true;  // Timing takes a warm-up, and keeps the detector to one thread.
};

// The answers to one sequence: a running detector's, or those saved in files. It turns a detector's
// faults into failed frames.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual void Start(const Calibration& calibration, const Zone& zone) = 0;

  // The score image has the size of the calibration's camera, even after a failure.
  [[nodiscard]] virtual Prediction Predict(const Frame& frame, int index, const Watch& watch) = 0;
};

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

  // The images that it must be handed, which are none if its answers are saved.
  [[nodiscard]] virtual Channels Inputs() { return Info().inputs; }
  [[nodiscard]] virtual bool TimedAlone() const { return ThreadCount() == 1; }
  // Whether threads may have to wait for a loan.
  [[nodiscard]] virtual bool Scarce() const { return false; }

  // Refuses a command that does not start. Call it before any work.
  void Check() { std::ignore = Info(); }

  // The pool must outlive the predictor. While all of a command's workers are lent this waits, so a
  // thread may hold only one loan from a pool, and must borrow from several in the order of their
  // list.
  [[nodiscard]] virtual std::unique_ptr<Predictor> Borrow() = 0;

 private:
  std::string name_;
  std::vector<Declaration> options_;
  std::atomic<int> highest_score_ = 0;
};

using DetectorPools = std::vector<std::shared_ptr<DetectorPool>>;

// Reads `detectors`, and [detector.NAME] for every known kind, listed or not. Starts nothing.
[[nodiscard]] DetectorPools ConfigureDetectors(
    Options options, std::span<const DetectorKind> known = DetectorKinds());

}  // namespace stepbench
