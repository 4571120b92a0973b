#pragma once

#include <filesystem>

#include "bench/dataset/exports.h"
#include "bench/suite/trial_spec.h"
#include "core/io/recording/sequence_file.h"
#include "sim/staged_trial.h"

// A sequence's folder together with its truth.
namespace stepbench {

void WriteSequence(StagedTrial& trial, const TrialSpec& spec, const std::filesystem::path& folder,
                   const Exports& exports = {});

[[nodiscard]] TrialSpec ReadTrialSpec(const std::filesystem::path& folder);

class SavedSequence final : public KnownSequence {
 public:
  explicit SavedSequence(const std::filesystem::path& folder);

  [[nodiscard]] int FrameCount() const override { return frames_.FrameCount(); }
  [[nodiscard]] const Calibration& calibration() const override { return frames_.calibration(); }
  [[nodiscard]] const Zone& zone() const override { return frames_.zone(); }
  [[nodiscard]] SequenceTruth Truth() const override { return truth_; }
  [[nodiscard]] Capture Read(int index, Channels channels, bool with_truth) override;
  [[nodiscard]] KeepOutMap Map() const override;

  void ScoreAllAsKeepOut();

 private:
  Eigen::Vector2d map_origin_m_;
  std::filesystem::path folder_;
  SequenceReader frames_;
  SequenceTruth truth_;
};

}  // namespace stepbench
