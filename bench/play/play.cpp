#include "bench/play/play.h"

#include <algorithm>
#include <future>
#include <thread>

#include <tbb/concurrent_queue.h>

#include "bench/play/marks.h"

namespace stepbench {
namespace {

// One frame, and who sees it.
struct Showing {
  int index = 0;
  Channels channels;
  std::vector<int> detectors;
};

std::vector<Showing> PlanShowings(int frames, const DetectorPools& detectors,
                                  std::initializer_list<Sink*> sinks) {
  const int count = static_cast<int>(detectors.size());
  std::vector<Showing> showings;
  std::vector<bool> needs_earlier(count);
  for (int index = frames - 1; index >= 0; --index) {
    Showing showing{index};
    for (int turn = 0; turn < count; ++turn) {
      const int d = (index + turn) % count;  // So that none is always timed on a cold cache.
      if (needs_earlier[d] ||
          std::ranges::any_of(sinks, [&](const Sink* sink) { return sink->Wants(index, d); })) {
        needs_earlier[d] = !detectors[d]->Info().stateless;
        showing.detectors.push_back(d);
        showing.channels = showing.channels | detectors[d]->Inputs();
      }
    }
    for (const Sink* sink : sinks) {
      showing.channels = showing.channels | sink->Images();
    }
    if (!showing.detectors.empty()) {
      showings.push_back(std::move(showing));
    }
  }
  std::ranges::reverse(showings);
  return showings;
}

// Reads frames on a thread of its own, as far ahead as some memory allows.
class ReadAhead {
 public:
  ReadAhead(FrameSource& source, const std::vector<Showing>& showings) {
    constexpr int kMostPixels = 12'000'000;  // About 100 MB.
    frames_.set_capacity(2 + kMostPixels / source.calibration().camera.Size().area());
    reader_ = std::jthread([&](const std::stop_token& stop) {
      for (auto next = showings.begin(); next != showings.end() && !stop.stop_requested(); ++next) {
        std::packaged_task read([&] { return source.ReadFrame(next->index, next->channels); });
        read();
        frames_.push(read.get_future());
      }
    });
    frames_.pop(first_);  // A detector is not worth holding before there is something to show it.
  }

  ~ReadAhead() {
    reader_.request_stop();
    std::future<Frame> unwanted;
    frames_.try_pop(unwanted);  // Makes room for the reader's last.
  }

  // Throws what reading it threw.
  Frame Next() {
    std::future<Frame> frame = std::move(first_);
    if (!frame.valid()) {
      frames_.pop(frame);
    }
    return frame.get();
  }

 private:
  tbb::concurrent_bounded_queue<std::future<Frame>> frames_;
  std::future<Frame> first_;
  std::jthread reader_;
};

using Predictors = std::vector<std::unique_ptr<Predictor>>;

// None for a detector that is shown nothing.
Predictors StartDetectors(const FrameSource& source, const DetectorPools& detectors,
                          const std::vector<Showing>& showings) {
  Predictors predictors(detectors.size());
  for (int d = 0; d < std::ssize(detectors); ++d) {
    const auto sees = [d](const Showing& one) { return std::ranges::count(one.detectors, d) > 0; };
    if (std::ranges::any_of(showings, sees)) {
      predictors[d] = detectors[d]->Borrow();
      predictors[d]->Start(source.calibration(), source.zone());
    }
  }
  return predictors;
}

}  // namespace

void Play(FrameSource& source, const DetectorPools& detectors, std::initializer_list<Sink*> sinks) {
  const std::vector<Showing> showings = PlanShowings(source.FrameCount(), detectors, sinks);
  std::optional<ReadAhead> ahead;
  if (!showings.empty() && std::ranges::any_of(detectors, &DetectorPool::Scarce)) {
    ahead.emplace(source, showings);
  }
  Predictors predictors = StartDetectors(source, detectors, showings);
  const bool real_time = std::ranges::any_of(sinks, &Sink::InRealTime);
  std::vector<double> free_at_s(detectors.size(), -HUGE_VAL);
  const auto predict = [&](int d, const Frame& frame, int index, const Watch& watch) {
    if (frame.time_s < free_at_s[d]) {
      return Prediction{.detection = {cv::Mat1b::zeros(source.calibration().camera.Size())},
                        .dropped = true};
    }
    Prediction prediction = predictors[d]->Predict(frame, index, watch);
    free_at_s[d] = real_time ? frame.time_s + prediction.time_ms.value_or(0) / 1000 : -HUGE_VAL;
    if (detectors[d]->Info().task == Task::kKeepOut && prediction.failure.empty()) {
      SettleMarks(source.calibration(), prediction);
    }
    return prediction;
  };
  for (const auto& [index, channels, watchers] : showings) {
    if (std::ranges::all_of(sinks,
                            [next = index](const Sink* sink) { return sink->HasEnough(next); })) {
      break;
    }
    Watch watch;
    for (Sink* sink : sinks) {
      sink->AskToWatch(index, watch);
    }
    Frame frame;
    std::vector<Prediction> predictions;
    try {
      frame = ahead ? ahead->Next() : source.ReadFrame(index, channels);
      for (const int d : watchers) {
        predictions.push_back(predict(d, frame, index, watch));
      }
    } catch (const UnreadableFrame& error) {
      predictions.assign(watchers.size(), Prediction::Failed(source.calibration().camera.Size(),
                                                             error.what(), true));
    }
    if (index == showings.back().index) {
      predictors.clear();  // Another sequence may be waiting for them.
    }
    for (std::size_t i = 0; i < watchers.size(); ++i) {
      for (Sink* sink : sinks) {
        if (sink->Wants(index, watchers[i])) {
          sink->Take({index, watchers[i], frame, predictions[i]});
        }
      }
    }
  }
}

}  // namespace stepbench
