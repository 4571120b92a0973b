#include "reports/gate/figures.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "reports/analysis/approach.h"
#include "reports/analysis/drives.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

Share ErrorShare(std::optional<double> estimate_m, std::optional<double> truth_m) {
  constexpr double kWorstM = 1e3;  // Keeps the sums of wild answers within an integer.
  if (!estimate_m || !truth_m || !std::isfinite(*estimate_m - *truth_m)) {
    return {};
  }
  return {std::llround(std::min(std::abs(*estimate_m - *truth_m), kWorstM) / kLengthUnitM), 1};
}

// A passable step is best left unmarked, so nothing that rewards marking it counts there.
bool CountsIn(Figure figure, const TrialRecord& record) {
  if (figure == Figure::kFalsePositives || InfoOf(figure).on_control) {
    return true;
  }
  return record.passable == (figure == Figure::kNuisance);
}

}  // namespace

double FigureInfo::Unit() const {
  if (figure == Figure::kStopsPer100M) {
    return kMmIn100M;
  }
  return metres ? kLengthUnitM : 1;
}

std::optional<double> FigureInfo::ValueOf(Share share) const {
  const std::optional<double> ratio = share.Ratio();
  return ratio ? *ratio * Unit() : ratio;
}

std::string FigureInfo::Text(std::optional<double> value) const {
  if (!value) {
    return "none";
  }
  if (figure == Figure::kStopsPer100M) {
    return fmt::format("{:.1f}", *value);
  }
  if (figure == Figure::kFirstDetection) {
    return fmt::format("{:.3f} m", *value);
  }
  return metres ? fmt::format("{:.1f} mm", *value * 1000)
                : fmt::format("{:.{}f}%", *value * 100, margin < 0.01 ? 2 : 1);
}

std::string FigureInfo::DifferenceText(double difference) const {
  if (figure == Figure::kStopsPer100M) {
    return fmt::format("{:+.1f}", difference);
  }
  if (figure == Figure::kFirstDetection) {
    return fmt::format("{:+.3f} m", difference);
  }
  return metres ? fmt::format("{:+.1f} mm", difference * 1000)
                : fmt::format("{:+.{}f} points", difference * 100, margin < 0.01 ? 2 : 1);
}

Share FrameShare(Figure figure, const TrialRecord& record, const FrameRecord& frame) {
  const auto given = [&](std::optional<double> value) {
    return IsHit(frame) ? AnswerShare(value && std::isfinite(*value)) : Share{};
  };
  switch (figure) {
    case Figure::kDetection:
    case Figure::kNuisance:
    case Figure::kFalseAlarm:
    case Figure::kFirstDetection:
    case Figure::kStop:
      return SharesOf(frame, record.task).stretches;
    case Figure::kFalseStop:
    case Figure::kStopsPer100M:
      return AnswerShare(frame.false_blob);
    case Figure::kPrecision:
      return SharesOf(frame, record.task).precision;
    case Figure::kRecall:
      return SharesOf(frame, record.task).recall;
    case Figure::kFalsePositives:
    case Figure::kHazardFreeFalsePositives:
      return SharesOf(frame, record.task).false_positive_rate;
    case Figure::kDistanceError:
      return ErrorShare(frame.distance_m, frame.true_distance_m);
    case Figure::kHeightError:
      return ErrorShare(frame.height_m, record.true_height_m);
    case Figure::kDistanceGiven:
      return given(frame.distance_m);
    case Figure::kHeightGiven:
      return given(frame.height_m);
  }
  return {};
}

Share TrialShare(Figure figure, const TrialRecord& record) {
  if (!CountsIn(figure, record)) {
    return {};
  }
  if (figure == Figure::kStopsPer100M) {
    return StopsPerMm(record);
  }
  if (figure == Figure::kFirstDetection) {
    return ErrorShare(FirstDetectionM(record), 0);
  }
  if (InfoOf(figure).of_trials) {
    const TrialOutcome outcome = OutcomeOf(record);
    if (!InfoOf(figure).on_control) {
      return AnswerShare(figure == Figure::kStop ? outcome.stopped : outcome.detected);
    }
    return AnswerShare(figure == Figure::kFalseAlarm ? outcome.false_alarm : outcome.false_stop);
  }
  Share sum;
  for (const FrameRecord& frame :
       InfoOf(figure).on_control ? record.control_frames : record.frames) {
    sum += FrameShare(figure, record, frame);
  }
  return sum;
}

}  // namespace stepbench
