// A detector's mistakes are its own, and are named.

#include "bench/hosts/linked_pool.h"
#include "tests/bench/faults.h"

namespace stepbench {
namespace {

// Calls `act` with "make", "start" and "detect", and answers with the depth that it was given.
class Vandal final : public Detector {
 public:
  using Act = std::function<void(std::string_view)>;

  explicit Vandal(Act act) : act_(std::move(act)) { act_("make"); }

  static std::shared_ptr<DetectorPool> Pool(const Act& act, bool stateless = true) {
    return MakeLinkedPool("vandal",
                          {{.inputs = {true, true}, .stateless = stateless},
                           [act] { return std::make_unique<Vandal>(act); }},
                          {});
  }

  void StartSequence(const Calibration& /*calibration*/, const Zone& /*zone*/) override {
    act_("start");
  }

  Detection Detect(const Frame& frame, const StageSink& /*stages*/) override {
    act_("detect");
    Detection detection;
    frame.depth->counts.convertTo(detection.score, CV_8U);
    cv::Mat(frame.depth->counts).setTo(0);
    cv::Mat(frame.colour->bgr).setTo(0);
    return detection;
  }

 private:
  Act act_;
};

class LinkedDetector : public testing::Test {
 protected:
  // The answer to the second frame.
  Prediction Play(DetectorPool& pool) const {
    const auto predictor = pool.Borrow();
    predictor->Start({camera}, {});
    std::ignore = predictor->Predict(frame, 0, {});
    return predictor->Predict(frame, 1, {});
  }

  Intrinsics camera = Intrinsics::Centred({4, 3}, 5);
  Frame frame{.colour = ColourImage{cv::Mat3b(3, 4, cv::Vec3b(7, 7, 7)), camera},
              .depth = DepthImage{cv::Mat1w(3, 4, 200), 5000, camera}};
};

TEST_F(LinkedDetector, WritesOnlyIntoItsOwnPixels) {
  const auto pool = Vandal::Pool([](std::string_view) {});
  const auto predictor = pool->Borrow();
  predictor->Start({camera}, {});
  EXPECT_EQ(predictor->Predict(frame, 0, {}).detection.score(1, 1), 200);  // After its warm-up.
  EXPECT_EQ(predictor->Predict(frame, 0, {.timed = false}).detection.score(1, 1), 200);
  EXPECT_EQ(frame.depth->counts(1, 1), 200);
  EXPECT_EQ(frame.colour->bgr(1, 1), cv::Vec3b(7, 7, 7));
}

TEST_F(LinkedDetector, AnyExceptionCostsOneSequence) {
  const std::vector<std::pair<std::function<void()>, std::string>> faults = {
      {[] { throw std::runtime_error("no GPU"); }, "no GPU"},
      {[] { throw std::runtime_error(""); }, "without a message"},
      {[] { throw 7; }, "not a std::exception"}};
  for (const std::string_view place : {"make", "start", "detect"}) {
    for (const auto& fault : faults) {
      bool armed = true;
      const auto pool = Vandal::Pool(
          [&](std::string_view now) {
            if (now == place && std::exchange(armed, false)) {
              fault.first();
            }
          },
          /*stateless=*/false);
      const Prediction failed = Play(*pool);
      EXPECT_THAT(failed.failure, HasSubstr(fault.second)) << place;
      EXPECT_EQ(failed.detection.score.size(), camera.Size());
      EXPECT_EQ(Play(*pool).failure, "");
    }
  }
}

TEST_F(LinkedDetector, MasksOfZeroAndOneAreRefusedUntilOneIsHigher) {
  const auto pool = Vandal::Pool([](std::string_view) {});
  frame.depth->counts = 1;
  std::ignore = Play(*pool);
  EXPECT_THAT([&] { pool->RefuseMasksOfZeroAndOne(); }, IsRefusedWith("vandal hold only 0 and 1"));
  frame.depth->counts = 2;
  std::ignore = Play(*pool);
  EXPECT_NO_THROW(pool->RefuseMasksOfZeroAndOne());
}

using ZeroAndOne = Faults;

TEST_F(ZeroAndOne, EveryCommandRefusesSuchMasks) {
  const std::string ones = ScriptedDetector("score=001");
  ASSERT_EQ(Stepbench(Command("data", {"--trials=1"}, "generate")), 0);
  ASSERT_EQ(Stepbench(Command("good", {"--trials=1"})), 0);
  ASSERT_EQ(Stepbench(Command("a", {ones, "--trials=1", "--shard=0/2"})), 0) << complaint;
  ASSERT_EQ(Stepbench(Command("b", {ones, "--trials=1", "--shard=1/2"})), 0);
  const std::string sequence = At("data/s-c00-t000");
  for (const Words& command : std::vector<Words>{
           Command("run", {ones, "--trials=1"}),
           Command("run", {ones, "--trials=1"}),  // Resumed, with nothing left to play.
           Command("search", {ones, "--trials=8"}, "min-height"),
           {"merge", At("a"), At("b"), "-o", At("merged")},
           {"replay", At("good"), "s-c00-t000", ones, "-o", At("replay")},
           {"detect", At("data"), ones, "-o", At("p")},
           {"detect", sequence, "--depth-scale=5000", ones, "-o", At("found")},
           {"detect", "--depth", sequence + "/depth/000000.png", "--depth-scale=5000", "--camera",
            sequence + "/camera.yaml", ones, "-o", At("frame")}}) {
    EXPECT_EQ(Stepbench(command), 2) << command[0];
    EXPECT_THAT(complaint, HasSubstr("hold only 0 and 1, but a positive is 128 or more"));
  }
}

TEST_F(ZeroAndOne, AGradedDetectorMayStayLowOnAllFramesButOne) {
  const Words command =
      Command("run", {ScriptedDetector("[ -e high ] && score=001; : >high"), "--trials=2"});
  StopAtTheEnd(command);
  fs::remove(At("run/records/e00-d00-c000-t0000.json"));
  EXPECT_EQ(Stepbench(command), 0) << complaint;
  EXPECT_EQ(Stepbench({"replay", At("run"), "s-c00-t000", "-o", At("replay")}), 0) << complaint;
}

}  // namespace
}  // namespace stepbench
