#pragma once

#include <cstdint>

#include "core/task.h"
#include "reports/records/record.h"
#include "sim/truth.h"

namespace stepbench {

// The rules of one task applied to one frame's truth. docs/scoring.md states them in words.
class AnswerKey {
 public:
  // What each pixel is, as bits.
  enum Role : std::uint8_t {
    kScored = 1,
    kIgnored = 2,
    kTruth = 4,
    kCorrect = 8,  // A positive here is right: on truth or, for an edge, within the tolerance.
    kStrictTruth = 16,
    // Scored or, for an edge, within the tolerance of a scored part of it; and not ignored.
    kCounted = 32,
  };

  AnswerKey(const FrameTruth& truth, Task task);

  [[nodiscard]] const cv::Mat1b& roles() const { return roles_; }

  // Fills `pixels` and `strict_pixels`.
  void CountPixels(const cv::Mat1b& score, FrameRecord& record) const;

  // On a control: the score without whatever a real object explains.
  [[nodiscard]] cv::Mat1b Unexplained(const cv::Mat1b& score) const;

  // Whether an unexplained score has a blob that a robot would stop for.
  [[nodiscard]] bool HasBlob(const cv::Mat1b& unexplained) const;

 private:
  cv::Mat1b labels_;
  cv::Mat1b roles_;
};

}  // namespace stepbench
