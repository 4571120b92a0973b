#include "bench/sequence_pass.h"

#include <map>

namespace stepbench {

SequencePass PlaySequence(FrameSource& source, const Predictors& predictors, bool with_picture) {
  SequencePass pass{.truth = source.Truth()};
  for (const auto& predictor : predictors) {
    const Task task = predictor->info.task;
    const bool applicable = std::ranges::count(pass.truth.tasks, task) > 0;
    pass.entrants.push_back({predictor->name, task, applicable, predictor->timed_alone});
    predictor->Start(source.calibration(), source.zone());
  }

  const auto scored_count = std::ranges::count_if(pass.truth.frames, &FrameFacts::scored);
  for (int index = 0; std::ssize(pass.frames) < scored_count; ++index) {
    const FrameFacts& facts = pass.truth.frames[index];
    const bool is_example = with_picture && index == pass.truth.ExampleFrame();
    std::vector<std::size_t> watchers;
    Channels channels{.colour = is_example};
    for (std::size_t d = 0; d < predictors.size(); ++d) {
      if (pass.entrants[d].applicable && (facts.scored || !predictors[d]->info.stateless)) {
        watchers.push_back(d);
        channels = channels | predictors[d]->info.inputs;
      }
    }

    PassFrame frame{index, facts, std::vector<Answer>(predictors.size())};
    if (!watchers.empty()) {
      const Capture capture = source.Read(index, channels, /*with_truth=*/facts.scored);
      std::map<Task, std::shared_ptr<const AnswerKey>> keys;
      for (const std::size_t d : watchers) {
        auto& key = keys[pass.entrants[d].task];
        if (facts.scored && !key) {
          key = std::make_shared<const AnswerKey>(*capture.truth, pass.entrants[d].task);
        }
        frame.answers[d] = {predictors[d]->Predict(capture.frame, index), key};
      }
      frame.picture = is_example ? capture.frame.colour->bgr : cv::Mat3b();
    }
    if (facts.scored) {
      pass.frames.push_back(std::move(frame));
    }
  }
  return pass;
}

}  // namespace stepbench
