// The commands as a program calls them.

#include "bench/stepbench.h"
#include "core/os/files.h"
#include "tests/support.h"

namespace stepbench {
namespace {

SettingsChoice SmallSuite() {
  return {"quick-robot", Settings::FromArguments(
                             {"trials=2", "scene.height_m=0.06", R"(detectors=["level-jump"])"})};
}

TEST(Library, RunsMergesAndComparesWithoutPrinting) {
  const TemporaryFolder folder;
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const RunResult whole = stepbench::Run({SmallSuite(), {folder / "whole"}});
  const RunResult shard =
      stepbench::Run({.suite = SmallSuite(), .output = {folder / "a"}, .shard = "0/2"});
  stepbench::Run({.suite = SmallSuite(), .output = {folder / "b"}, .shard = "1/2"});
  const RunResult merged = Merge({folder / "a", folder / "b"}, {folder / "merged"});
  const Verdict verdict = Compare({whole.folder, merged.folder});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");

  EXPECT_FALSE(shard.summary);
  ASSERT_TRUE(whole.summary && merged.summary);
  EXPECT_EQ(merged.summary->detectors.at(0).rows.at(0).trials, 2);
  EXPECT_THAT(verdict.problems, testing::IsEmpty());
  EXPECT_GT(verdict.Count(Finding::kPassed), 0);
  EXPECT_EQ(verdict.Count(Finding::kFailed), 0);
}

TEST(Library, TellsItsObserverOfProgress) {
  struct Listener : Observer {
    void Advanced(const Work& work) override { finished |= work.done == work.total; }
    bool finished = false;
  } listener;
  const TemporaryFolder folder;
  EXPECT_EQ(Generate({SmallSuite(), {folder / "frames"}}, listener), 4);
  EXPECT_TRUE(listener.finished);
}

TEST(Library, ThrowsForBadInput) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { stepbench::Run({{"quack"}, {folder / "run"}}); }, IsRefusedWith("quack"));
  EXPECT_FALSE(std::filesystem::exists(folder / "run"));
  EXPECT_THAT([&] { Preview({SmallSuite(), {folder / "sheet.png"}, 0}); },
              IsRefusedWith("count is 0"));
}

}  // namespace
}  // namespace stepbench
