#include "bench/hosts/detector_pool.h"
#include "core/io/image_file.h"
#include "core/os/parallel.h"
#include "detectors/registry.h"
#include "tests/bench/program.h"
#include "tests/processes.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Runs its argument in place of the first answer. `starts` lists its processes, `heard` its input.
constexpr std::string_view kShellDetector = R"sh(echo $$ >>starts
echo '{"task": "step-edge"}'
field() { printf '%s' "$line" | sed "s/.*\"$1\":\"\([^\"]*\)\".*/\1/"; }
mask() { { printf '%s\n' "$1"; head -c "$2" /dev/zero; } >"$(field mask)"; }
say() { mask 'P5 4 3 255' 12; echo "$1"; }
while read -r line; do
  printf '%s\n' "$line" >>heard
  case $line in '{"sequence"'*) continue;; esac
  if [ -e acted ]; then say '{}'; else : >acted; eval "$1"; fi
done
)sh";

class ExecTest : public ProgramTest {
 protected:
  ExecTest() { WriteFile(At("detector.sh"), kShellDetector); }

  [[nodiscard]] std::shared_ptr<DetectorPool> Acting(const std::string& act,
                                                     std::vector<std::string> keys = {}) const {
    WriteFile(At("act"), act);
    keys.push_back("detector.d.folder=" + folder.path().string());
    Settings settings = Settings::FromArguments(keys);
    settings.Set({"detectors", {Value::List{{R"x(d=exec:sh detector.sh "$(cat act)")x"}}}});
    return ConfigureDetectors(Options(settings)).front();
  }

  std::vector<Prediction> Play(DetectorPool& pool, const StageSink& stages = {}) const {
    const auto predictor = pool.Borrow();
    predictor->Start({camera}, {});
    return {predictor->Predict(frame, 0, {stages}), predictor->Predict(frame, 1, {stages})};
  }

  [[nodiscard]] auto Starts() const { return std::ranges::count(ReadFile(At("starts")), '\n'); }

  Intrinsics camera = Intrinsics::Centred({4, 3}, 5);
  Frame frame{.time_s = 0.2,
              .colour = ColourImage{cv::Mat3b(3, 4, cv::Vec3b('B', 'G', 'R')), camera},
              .depth = DepthImage{cv::Mat1w(3, 4, 256 * 'H' + 'L'), 5000, camera},
              .odom_from_base = {1, 2, 3}};
};

TEST_F(ExecTest, HandsOverEachFrameOnceAndReadsTheAnswer) {
  auto pool = Acting(R"x(cp "$(field rgb)" "$(field depth)" .
                         say '{"distance_m": 0.4, "time_ms": 3, "height_m": -0.1}')x");
  EXPECT_FALSE(fs::exists(At("starts")));
  const Prediction first = Play(*pool).front();
  EXPECT_EQ(first.failure, "");
  EXPECT_EQ(first.detection.distance_m, 0.4);
  EXPECT_EQ(first.detection.steps.at(0).height_m, -0.1);
  EXPECT_EQ(first.own_time_ms, 3);
  EXPECT_TRUE(first.time_ms);
  EXPECT_THAT(ReadFile(At("rgb.ppm")), testing::EndsWith("RGBRGB"));
  EXPECT_THAT(ReadFile(At("depth.pgm")), testing::EndsWith("HLHL"));

  std::istringstream heard(ReadFile(At("heard")));
  Json sequence;
  Json message;
  heard >> sequence >> message;
  EXPECT_EQ(sequence["sequence"]["cx"], 1.5);
  EXPECT_EQ(message["frame"]["odometry"], Json({1, 2, 3}));
  EXPECT_EQ(std::ranges::count(heard.str(), '\n'), 3);
  pool.reset();
  EXPECT_FALSE(fs::exists(fs::path(message["frame"]["mask"].get<std::string>()).parent_path()));
  EXPECT_TRUE(AllEnd(At("starts")));
}

TEST_F(ExecTest, AFaultCostsOneSequence) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"echo out of memory >&2; exit 7", "status 7. Its standard error ends:\nout of memory"},
      {"sleep 99 & echo $! >>starts; wait", "did not answer within 0.5 s"},
      {"yes noise >&2", "noise\nnoise"},
      {"yes", "`y`, but each line must be one JSON object"},
      {"cat /dev/zero", "a line of more than"},
      {"echo {}", "before it had written the mask"},
      {"mask 'P5 3 4 255' 12; echo {}", "3x4, but the images are 4x3"},
      {"mask 'P5 4 3 65535' 24; echo {}", "must be 8-bit"},
      {"mask 'P6 4 3 255' 36; echo {}", "in colour"},
      {"mask 'P5 4 3 255' 5; echo {}", "cut short"},
      {"mkfifo \"$(field mask)\"; echo {}", "not an image"},
      {"say {}; read -r line; echo {}", "before it had written the mask"},
      {"say {}; sleep 99", "did not answer"},
      {"say '{}\n{}'", "unasked"},
      {R"(say '{"distance_m": NaN}')", "finite"},
      {R"(say '{"distance_m": 1e999}')", "finite"},
      {R"(say '{"time_ms": "3"}')", R"("time_ms" must be)"},
      {R"(say '{"steps": [0.1]}')", R"("steps" must be)"}};
  for (const auto& [act, reason] : faults) {
    SCOPED_TRACE(act);
    fs::remove(At("acted"));
    const bool hangs = reason.starts_with("did not answer") || reason.starts_with("noise");
    const auto pool = Acting(act, {fmt::format("detector.d.frame_timeout_s={}", hangs ? 0.5 : 60)});
    const Prediction failed = Play(*pool).back();
    EXPECT_THAT(failed.failure, HasSubstr(reason));
    EXPECT_EQ(failed.detection.score.size(), camera.Size());
    EXPECT_TRUE(AllEnd(At("starts")));
    EXPECT_EQ(Play(*pool).back().failure, "");
  }
}

TEST_F(ExecTest, GivesUpOnACommandThatHangsAtEveryRestart) {
  const auto pool = Acting("echo 'echo $$ >>starts; sleep 99' >detector.sh; exit 1",
                           {"detector.d.startup_timeout_s=0.5"});
  Play(*pool);
  for (int sequence = 0; sequence < 20; ++sequence) {
    EXPECT_THAT(Play(*pool).front().failure, HasSubstr("could not be started again"));
  }
  EXPECT_LE(Starts(), 3);
}

TEST_F(ExecTest, ThreadsShareTheWorkers) {
  const auto pool = Acting("say {}", {"detector.d.workers=2"});
  WithThreads(6, [&] {
    ParallelFor(12, [&](int /*sequence*/) { EXPECT_EQ(Play(*pool).back().failure, ""); });
  });
  EXPECT_LE(Starts(), 2);
}

TEST_F(ExecTest, PassesOnPicturesOfStages) {
  const auto pool = Acting(R"x(echo 'P2 1 1 255 9' >"$(field stages)/edges.pgm"; say {})x");
  std::vector<std::string> names;
  Play(*pool, [&](std::string_view name, const cv::Mat&) { names.emplace_back(name); });
  EXPECT_THAT(names, testing::ElementsAre("edges"));
}

TEST_F(ExecTest, RefusesACommandThatDoesNotGreetBeforeAnyOutput) {
  for (const auto& [command, cause] : {std::pair("./absent", "not found"),
                                       {"echo hello", "`hello`"},
                                       {R"(echo '{"task": "stairs"}')", R"("task" must be)"}}) {
    EXPECT_EQ(Stepbench({"run", "quick-robot", "--detector", std::string("d=exec:") + command, "-o",
                         At("run")}),
              2);
    EXPECT_THAT(complaint, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(At("run")));
  }
}

TEST_F(ExecTest, ASavedSuiteKeepsTheNameAndTheFolderOfItsCommand) {
  const std::string name = R"(=a "b", <c>/v1.2)";
  const std::string suite = SuiteFile(R"(trials = 1
      detectors = ['=a "b", <c>/v1.2=exec:sh detector.sh "x=1; echo oh, no >&2; exit 1"', "o=exec:"]
      detector.o.workers = 2)");
  EXPECT_EQ(Stepbench({"run", suite, "--detector", name, "-o", At("run")}), 3) << complaint;
  fs::remove(At("acted"));
  EXPECT_EQ(Stepbench({"run", At("run/suite.toml"), "-o", At("again")}), 3) << complaint;
  EXPECT_EQ(AccuracyRows("again").at(0).at("detector"), name);
}

TEST_F(ExecTest, DetectsInOneFrame) {
  WriteImage(At("depth.png"), frame.depth->counts);
  WriteImage(At("rgb.png"), cv::Mat3b(6, 8, cv::Vec3b(1, 2, 3)));
  EXPECT_EQ(
      Stepbench({"detect", "--depth", At("depth.png"), "--rgb", At("rgb.png"), "--camera=5,5,1.5,1",
                 "--depth-scale=5000", "--mount=1,20", "--set=detector.d.folder=" + At(""),
                 R"(--detector=d=exec:sh detector.sh "say '{\"time_ms\": 7}'")", "-o", At("out")}),
      0)
      << complaint;
  EXPECT_EQ(Json::parse(ReadFile(At("out/detection.json"))).at("own_time_ms"), 7);
}

TEST_F(ExecTest, TheExamplesFindStepsAndNothingElse) {
  const fs::path built = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string suite = SuiteFile("trials = 1\nscene.height_m = 0.06");
  Subprocess program(
      {.command = {built / "example_registered", "run", suite, "--detector=off-floor",
                   fmt::format("--detector=c++=exec:'{}/example_detector'", built.string()),
                   fmt::format("--detector=py=exec:python3 '{}/examples/detector.py'",
                               STEPBENCH_SOURCE_DIR),
                   "-o", At("run")}});
  const auto read_to_the_end = [&] {
    for (const Deadline deadline(300);;) {
      std::ignore = program.ReadLine(deadline);
    }
  };
  ASSERT_THAT(read_to_the_end, FailsWith("status 0")) << program.error_tail();
  const Json rows = AccuracyRows("run");
  ASSERT_EQ(rows.size(), 3);
  for (const Json& row : rows) {
    EXPECT_EQ(row.at("detection_rate").at("value"), 1) << row;
    EXPECT_EQ(row.at("false_alarm_rate").at("value"), 0) << row;
  }
}

TEST(RegisterDetector, RefusesANameThatIsTaken) {
  EXPECT_THAT([] { RegisterDetector(DetectorKinds().front()); }, IsRefusedWith("new name"));
}

}  // namespace
}  // namespace stepbench
