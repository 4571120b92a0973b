#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "bench/prediction.h"
#include "core/config/options.h"
#include "core/os/files.h"
#include "core/os/subprocess.h"

namespace stepbench {

struct ExecOptions {
  std::string command;           // For /bin/sh.
  std::filesystem::path folder;  // Empty means the current one.
  int workers = 1;
  double startup_timeout_s = 60;
  double frame_timeout_s = 30;
  Condition own;  // The command's own options, which each sequence hands it.

  void Declare(Options options);
};

// What went wrong with a detector's process, and then the end of its standard error.
class DetectorFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One running copy of a user's detector, with the files that it reads and writes. Anything may
// throw DetectorFailure, after which the object is only fit to be destroyed.
class DetectorProcess {
 public:
  // Waits for the greeting.
  explicit DetectorProcess(const ExecOptions& options);

  [[nodiscard]] const DetectorInfo& info() const { return info_; }

  // Whether it still runs, and has written nothing since its last answer.
  [[nodiscard]] bool Ready() { return child_.Waiting(); }

  // Whether it has lived so long that starting another would add only a tenth.
  [[nodiscard]] bool Old() const { return life_.Seconds() > 10 * startup_s_; }

  void StartSequence(const Calibration& calibration, const Zone& zone);

  // `time_ms` runs from writing the images to having read the mask. A frame during which this
  // process was suspended has no time.
  [[nodiscard]] Prediction Detect(const Frame& frame, const StageSink& stages);

 private:
  [[nodiscard]] Prediction Exchange(const Frame& frame, const StageSink& stages);
  [[noreturn]] void Fail(const std::exception& cause) const;

  Stopwatch life_;
  double startup_s_ = 0;
  double frame_timeout_s_;
  Condition own_options_;
  TemporaryFolder scratch_;  // Outlives the child, which may still be writing there.
  Subprocess child_;
  DetectorInfo info_;
  cv::Size size_;
};

}  // namespace stepbench
