#include "bench/play/saver.h"

#include "bench/scoring/overlay.h"

namespace stepbench {

void Saver::AskToWatch(int index, Watch& watch) {
  if (!places_.stage.empty()) {
    watch.stages = [this, index](std::string_view stage, const cv::Mat& picture) {
      Save(places_.stage, index, picture, stage);
    };
  }
}

void Saver::Take(const Answer& answer) {
  const auto& [index, detector, frame, prediction] = answer;
  const cv::Mat1b& score = prediction.detection.score;
  findings.push_back({index, places_.name_of(index), frame.time_s, frame.odom_from_base,
                      cv::countNonZero(score >= kPositiveScore), prediction});
  findings.back().prediction.detection.score = cv::Mat1b();
  if (!prediction.failure.empty()) {
    return;
  }
  Save(places_.score, index, score);
  if (!places_.overlay.empty()) {
    Save(
        places_.overlay, index,
        DrawPositives(frame.colour ? frame.colour->bgr : DepthPicture(frame.depth.value()), score));
  }
}

std::string Saver::FirstFailure() const {
  const auto failed = std::ranges::find_if(
      findings, [](const FrameFinding& finding) { return !finding.prediction.failure.empty(); });
  return failed == findings.end() ? "" : failed->prediction.failure;
}

void Saver::Save(std::string_view pattern, int index, const cv::Mat& picture,
                 std::string_view stage) const {
  places_.write(
      places_.folder / fmt::format(fmt::runtime(pattern), fmt::arg("name", places_.name_of(index)),
                                   fmt::arg("stage", stage)),
      picture);
}

}  // namespace stepbench
