#include "reports/analysis/outcome.h"

#include <algorithm>

namespace stepbench {
namespace {

std::int64_t CountAt(const FrameRecord& frame, const ByThreshold& counts, int threshold) {
  return frame.failure.empty() ? counts.at(threshold) : 0;
}

bool IsStop(const FrameRecord& frame) { return frame.false_blob; }

// A frame that does not count says nothing of the detector, so those around it close up.
std::optional<bool> IsConfirmed(std::span<const FrameRecord> frames, double confirm_s,
                                bool (*holds)(const FrameRecord&), const auto& counts) {
  std::vector<FrameRecord> counted;
  for (int left_out = 0; const FrameRecord& frame : frames) {
    if (counts(frame)) {
      counted.emplace_back(frame).index -= left_out;
    } else {
      ++left_out;
    }
  }
  return counted.empty()
             ? std::nullopt
             : std::optional(!FirstStreak<FrameRecord>(counted, confirm_s, holds).empty());
}

std::optional<bool> IsFound(std::span<const FrameRecord> frames, double confirm_s) {
  return IsConfirmed(frames, confirm_s, IsHit,
                     [](const auto& frame) { return frame.stretches > 0; });
}

}  // namespace

FrameShares SharesOf(const FrameRecord& frame, Task task, int threshold) {
  const auto at = [&](const ByThreshold& counts) { return CountAt(frame, counts, threshold); };
  const auto precision = [&](const PixelCounts& pixels) {
    return Share{at(pixels.true_positives), at(pixels.true_positives) + at(pixels.false_positives)};
  };
  const auto recall = [&](const PixelCounts& pixels) {
    return Share{at(pixels.true_positives), pixels.truths};
  };
  const Share stretches{at(frame.stretches_found), frame.stretches};
  return {.stretches = stretches,
          .precision = precision(frame.pixels),
          .recall = task == Task::kObstacle ? recall(frame.pixels) : stretches,
          .false_positive_rate = {at(frame.pixels.false_positives), frame.pixels.others},
          .strict_precision = precision(frame.strict_pixels),
          .strict_recall = recall(frame.strict_pixels)};
}

bool IsHit(const FrameRecord& frame) {
  return frame.stretches > 0 &&
         2 * CountAt(frame, frame.stretches_found, kDefaultThreshold) >= frame.stretches;
}

TrialOutcome OutcomeOf(const TrialRecord& record) {
  TrialOutcome outcome{.detected = IsFound(record.frames, record.confirm_s)};
  if (record.skipped_over && record.applicable && !record.unplayed) {
    outcome.detected = false;
  }
  if (record.stop) {
    outcome.stopped = record.stop->margin_m > 0;
  }
  // Failing on a control must not pass for staying quiet on it.
  if (std::ranges::all_of(record.control_frames, &std::string::empty, &FrameRecord::failure)) {
    outcome.false_stop = IsConfirmed(record.control_frames, record.confirm_s, IsStop,
                                     std::not_fn(&FrameRecord::dropped));
    outcome.false_alarm = IsFound(record.control_frames, record.confirm_s);
  }
  return outcome;
}

}  // namespace stepbench
