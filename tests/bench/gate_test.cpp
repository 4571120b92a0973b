#include <gmock/gmock.h>

#include "bench/catalogue.h"
#include "core/io/image_file.h"
#include "reports/records/run_info.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

constexpr std::string_view kTinyGateSuite = R"(
trials = 2
detectors = ["plane-contour"]
scene = {height_m = 0.03, distance_m = 0.5}
rig = {preset = "robot", resolution_px = [160, 120], focal_px = 125}
)";

class GateCommands : public ProgramTest {
 protected:
  void RunTiny(const std::string& name, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"run", SuiteFile(kTinyGateSuite, name + ".toml"), "-o", At(name)});
    ASSERT_EQ(Stepbench(more), 0) << complaint;
  }

  int CompareRuns(const std::string& base, const std::string& next) {
    return Stepbench({"compare", At(base), At(next), "-o", At("verdict"), "--force"});
  }
};

TEST_F(GateCommands, RunAgreesWithItsBaselineAndWithTheThreeSteps) {
  RunTiny("run");
  ASSERT_EQ(Stepbench({"baseline", At("run"), "-o", At("base.json")}), 0) << complaint;
  ASSERT_EQ(Stepbench({"generate", At("run.toml"), "-o", At("data")}), 0);
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector", "plane-contour", "-o", At("masks")}), 0);
  ASSERT_EQ(Stepbench({"score", At("data"), At("masks"), "-o", At("scored")}), 0);
  EXPECT_EQ(CompareRuns("base.json", "scored"), 0) << printed;
  EXPECT_EQ(Stepbench({"compare", At("run"), At("run"), "--set", "gate.margin.recal=1"}), 2);

  std::filesystem::remove_all(At("data/run-c00-t001"));
  ASSERT_EQ(Stepbench({"score", At("data"), At("masks"), "-o", At("part")}), 0);
  EXPECT_EQ(CompareRuns("base.json", "part"), 3);
}

TEST_F(GateCommands, RefusesOtherSuitesAndIncompleteRuns) {
  RunTiny("base");
  RunTiny("seed", {"--seed", "2"});
  EXPECT_EQ(CompareRuns("base", "seed"), 3);
  EXPECT_THAT(ReadFile(At("verdict/junit.xml")), HasSubstr("seed is 1 in BASE, but 2 in NEW"));

  RunTiny("next");
  EXPECT_EQ(CompareRuns("base", "next"), 0) << printed;
  std::filesystem::remove(*std::filesystem::directory_iterator(At("next/records")));
  EXPECT_EQ(CompareRuns("base", "next"), 3);
  EXPECT_EQ(Stepbench({"baseline", At("next"), "-o", At("next.json")}), 3);

  RunInfo stopped = LoadRunInfo(At("base"));
  stopped.records.reset();
  SaveRunInfo(At("base"), stopped);
  EXPECT_EQ(CompareRuns("base", "base"), 3);
}

TEST_F(GateCommands, ShowsTheFramesOfARegression) {
  RunTiny("base", {"--trials", "10"});
  ASSERT_EQ(Stepbench({"generate", At("base.toml"), "--trials", "10", "-o", At("data")}), 0);
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector", "plane-contour", "-o", At("masks")}), 0);
  for (const auto& file : std::filesystem::recursive_directory_iterator(At("masks"))) {
    if (file.path().extension() == ".png") {
      WriteImage(file.path(), cv::Mat1b(120, 160, 255));
    }
  }
  ASSERT_EQ(Stepbench({"score", At("data"), At("masks"), "-o", At("it's")}), 0);
  EXPECT_EQ(CompareRuns("base", "it's"), 1) << printed;
  const std::string page = ReadFile(At("verdict/compare.html"));
  EXPECT_THAT(page, HasSubstr(R"(<img alt="Base")"));
  EXPECT_THAT(page, HasSubstr(R"(it&#39;\&#39;&#39;s&#39; base-c00-t00)"));
}

TEST_F(GateCommands, FileCountsByItsContentAndDetectorsNotAtAll) {
  const auto identity = [&](const std::string& checkout, int grey, const std::string& detector) {
    WriteImage(At(checkout + "/floor.png"), cv::Mat3b(8, 8, cv::Vec3b::all(grey)));
    const std::string toml =
        fmt::format("detectors = ['{}']\nscene.floor_image = 'floor.png'", detector);
    return LoadSuite(SuiteFile(toml, checkout + "/s.toml"), {}).Identities().front().settings;
  };
  EXPECT_EQ(identity("a", 100, "ipm-mrf"), identity("b", 100, "plane-contour"));
  EXPECT_NE(identity("a", 100, "ipm-mrf"), identity("a", 101, "ipm-mrf"));
}

}  // namespace
}  // namespace stepbench
