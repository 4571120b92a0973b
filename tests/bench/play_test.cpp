#include "bench/play/play.h"

#include <set>
#include <thread>

#include "tests/support.h"

namespace stepbench {
namespace {

using testing::ElementsAre;

// Ten frames, whose time is their index.
class CountedFrames : public FrameSource {
 public:
  [[nodiscard]] int FrameCount() const override { return 10; }
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return zone_; }
  [[nodiscard]] Frame ReadFrame(int index, Channels channels) override {
    ++read;
    colour_read += channels.colour ? 1 : 0;
    if (index == damaged) {
      throw UnreadableFrame("cut short");
    }
    if (index == fatal) {
      throw std::runtime_error("no more");
    }
    return {.time_s = static_cast<double>(index)};
  }

  int damaged = -1;
  int fatal = -1;
  std::atomic<int> read = 0;
  int colour_read = 0;

 private:
  // So large that only a few frames may be read ahead.
  Calibration calibration_{Intrinsics::Centred({4000, 3000}, 1000)};
  Zone zone_;
};

class NotingPool : public DetectorPool {
 public:
  NotingPool(DetectorInfo info, bool scarce)
      : DetectorPool("noting", {}), info_(info), scarce_(scarce) {}

  [[nodiscard]] DetectorInfo Info() override { return info_; }
  [[nodiscard]] bool Scarce() const override { return scarce_; }
  [[nodiscard]] std::unique_ptr<Predictor> Borrow() override {
    before_lending();
    return std::make_unique<Noting>(seen);
  }

  std::function<void()> before_lending = [] {};
  std::vector<double> seen;

 private:
  struct Noting : Predictor {
    explicit Noting(std::vector<double>& times) : seen(times) {}
    void Start(const Calibration& /*calibration*/, const Zone& /*zone*/) override {}
    Prediction Predict(const Frame& frame, int /*index*/, const Watch& /*watch*/) override {
      seen.push_back(frame.time_s);
      return {};
    }
    std::vector<double>& seen;
  };

  DetectorInfo info_;
  bool scarce_;
};

struct ChoosySink : Sink {
  explicit ChoosySink(std::set<int> frames) : wanted(std::move(frames)) {}
  [[nodiscard]] bool Wants(int index, int /*detector*/) const override {
    return wanted.contains(index);
  }
  void Take(const Answer& answer) override {
    taken.push_back(
        fmt::format("{}:{}{}", answer.index, answer.detector, answer.prediction.failure));
  }

  std::set<int> wanted;
  std::vector<std::string> taken;
};

// The parameter says whether the detector is scarce, which must change nothing but the timing.
class Playing : public testing::TestWithParam<bool> {
 protected:
  CountedFrames source;
  std::shared_ptr<NotingPool> stateful = std::make_shared<NotingPool>(
      DetectorInfo{.inputs = {.depth = true}, .stateless = false}, GetParam());
};

TEST_P(Playing, ShowsEachDetectorWhatItsAnswersNeedAndReadsNoMore) {
  const auto stateless = std::make_shared<NotingPool>(
      DetectorInfo{.inputs = {.colour = true}, .stateless = true}, false);
  ChoosySink first({2});
  ChoosySink second({4});
  Play(source, {stateful, stateless}, {&first, &second});
  EXPECT_THAT(stateful->seen, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(stateless->seen, ElementsAre(2, 4));
  EXPECT_THAT(first.taken, ElementsAre("2:0", "2:1"));
  EXPECT_THAT(second.taken, ElementsAre("4:0", "4:1"));
  EXPECT_EQ(source.read, 5);
  EXPECT_EQ(source.colour_read, 2);
}

TEST_P(Playing, ADamagedFrameFailsAlone) {
  source.damaged = 1;
  ChoosySink sink({0, 1, 2});
  Play(source, {stateful}, {&sink});
  EXPECT_THAT(stateful->seen, ElementsAre(0, 2));
  EXPECT_THAT(sink.taken, ElementsAre("0:0", "1:0cut short", "2:0"));
}

TEST_P(Playing, AnyOtherFaultEndsIt) {
  source.fatal = 2;
  ChoosySink sink({9});
  EXPECT_THROW(Play(source, {stateful}, {&sink}), std::runtime_error);
  EXPECT_THAT(stateful->seen, ElementsAre(0, 1));
}

INSTANTIATE_TEST_SUITE_P(Scarce, Playing, testing::Bool());

TEST(Play, ReadsAheadWhileItWaitsForAScarceDetector) {
  CountedFrames source;
  const auto pool = std::make_shared<NotingPool>(DetectorInfo{.stateless = false}, true);
  pool->before_lending = [&] {
    for (int wait = 0; wait < 30'000 && source.read < 3; ++wait) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    EXPECT_GE(source.read, 3);
    EXPECT_LT(source.read, source.FrameCount());
  };
  ChoosySink sink({9});
  Play(source, {pool}, {&sink});
  EXPECT_EQ(pool->seen.size(), 10U);
}

}  // namespace
}  // namespace stepbench
