#include "bench/hosts/exec/command_files.h"
#include "reports/records/record.h"
#include "tests/bench/faults.h"

namespace stepbench {
namespace {

using Resume = Faults;

TEST_F(Resume, RefusesADetectorOrAProgramThatHasChanged) {
  const Words command = Command("run", {ScriptedDetector(), "--trials=1"});
  StopAtTheEnd(command);
  EXPECT_EQ(RunProgram(command), 2);
  EXPECT_THAT(complaint, HasSubstr("the program's build was"));
  std::ignore = ScriptedDetector("score=200");
  EXPECT_EQ(Stepbench(command), 2);
  EXPECT_THAT(complaint, HasSubstr("detector.sh of mine was"));
  std::ignore = ScriptedDetector();
  EXPECT_EQ(Stepbench(command), 0) << complaint;
}

TEST_F(Resume, MergeRefusesShardsOfAnEditedDetector) {
  ASSERT_EQ(Stepbench(Command("a", {ScriptedDetector(), "--trials=1", "--shard=0/2"})), 0);
  ASSERT_EQ(Stepbench(Command("b", {ScriptedDetector("true"), "--trials=1", "--shard=1/2"})), 0);
  EXPECT_EQ(Merge({"a", "b"}), 3);
  EXPECT_THAT(complaint, HasSubstr("detector.sh of mine is"));
}

TEST_F(Resume, FindsTheFilesThatACommandNames) {
  for (const char* name : {"a b.py", "w.bin", "out.txt", "calls.log", "sub/c.py", "pkg/x/y.py"}) {
    WriteFile(At(name), "text");
  }
  const auto named = [&](const std::string& command) {
    Words words;
    for (const CommandFile& file : FilesOfCommand(command, folder.path())) {
      words.push_back(file.installed ? "PATH:" + file.word : file.word);
    }
    return words;
  };
  EXPECT_EQ(named("sh 'a b.py' --weights=w.bin calls.log 2>>out.txt"),
            Words({"PATH:sh", "a b.py", "w.bin"}));
  EXPECT_EQ(named(R"(no-such-python a\ b.py|no-such-filter<"w.bin")"), Words({"a b.py", "w.bin"}));
  EXPECT_EQ(named("sh -c 'cd sub && ./c.py'"), Words({"PATH:sh", "./c.py"}));
  EXPECT_EQ(named(fmt::format("'{}'", At("w.bin"))), Words({"w.bin"}));
  EXPECT_EQ(named("no-such-python -m pkg.x"), Words({"pkg/x/y.py"}));
  EXPECT_EQ(named("$(no-such-program) \"w.bin"), Words());
}

TEST_F(Resume, RepeatingARunPlaysOnlyItsFailedTrials) {
  const std::string detector = ScriptedDetector("[ -e crashed ] || { : >crashed; exit 1; }");
  ASSERT_EQ(Stepbench(Command("run", {detector})), 3) << complaint;
  fs::remove(At("sequences"));
  ASSERT_EQ(Stepbench(Command("run", {detector, "--set=detector.mine.frame_timeout_s=99"})), 0)
      << complaint;
  EXPECT_LE(fs::file_size(At("sequences")), 3);  // One control, and at most both of its hazards.
  EXPECT_EQ(Stepbench(Command("run", {detector})), 2);
  ASSERT_EQ(Stepbench(Command("whole", {detector})), 0);
  EXPECT_EQ(AccuracyRows("run"), AccuracyRows("whole"));
}

TEST_F(Resume, SuspendedTimeIsNotTheDetectors) {
  const std::string detector =
      ScriptedDetector("[ -e asked ] || { : >asked; until [ -e go ]; do sleep 0.01; done; }");
  const pid_t id = Launch(Command(
      "run", {detector, "--trials=1", "--threads=1", "--set=detector.mine.frame_timeout_s=3"}));
  ASSERT_TRUE(Await([&] { return fs::exists(At("asked")); }));
  kill(id, SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(3500));
  kill(id, SIGCONT);
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  WriteFile(At("go"), "");
  ASSERT_EQ(StatusOfProcess(id), 0) << ReadFile(At("log"));
  int untimed = 0;
  for (const TrialRecord& record : LoadRecords(At("run"))) {
    for (const auto* frames : {&record.frames, &record.control_frames}) {
      for (const FrameRecord& frame : *frames) {
        EXPECT_LT(frame.time_ms.value_or(0), 3000);
        untimed += !frame.time_ms && !frame.own_time_ms ? 1 : 0;
      }
    }
  }
  EXPECT_GT(untimed, 0);
}

// As a power cut leaves a file: empty, without its later blocks, or with zeros in their place.
void Damage(const fs::path& file, int way) {
  const std::uintmax_t size = fs::file_size(file);
  fs::resize_file(file, way % 3 == 0 ? 0 : size / 2);
  fs::resize_file(file, way % 3 == 2 ? size : fs::file_size(file));
}

TEST_F(Resume, ARunPlaysAgainWhatAPowerCutDamaged) {
  StopAtTheEnd(Command("run"));
  const Json rows = AccuracyRows("run");
  const auto masks = FilesIn("run/masks");
  int way = 0;
  for (const char* name :
       {"masks/e00-d00-c001-t0000.json", "masks/e00-d00-c000-t0001-control.json",
        "masks/e00-d00-c000-t0002.json", "run.json", "summary.json", "report.html", "plan.json"}) {
    Damage(At("run") / fs::path(name), way++);
  }
  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  EXPECT_THAT(complaint, HasSubstr("5 of 12 were played before"));
  EXPECT_EQ(AccuracyRows("run"), rows);
  EXPECT_TRUE(FilesIn("run/masks") == masks);
}

TEST_F(Resume, GenerateWritesAgainWhatAPowerCutDamaged) {
  const Words command = Command("data", {"--trials=1"}, "generate");
  ASSERT_EQ(Stepbench(Command("whole", {"--trials=1"}, "generate")), 0) << complaint;
  for (const bool ledger_too : {false, true}) {
    StopAtTheEnd(command);
    Damage(At("data/s-c00-t000/depth/000001.png"), 0);
    Damage(At("data/s-c01-t000/truth/target/000000.png"), 1);
    Damage(At("data/s-c00-t000-control/sequence.json"), 2);
    if (ledger_too) {
      Damage(At("data/stepbench-files.txt"), 1);
    }
    ASSERT_EQ(Stepbench(command), 0) << complaint;
    EXPECT_TRUE(FilesIn("data") == FilesIn("whole"));
    fs::remove_all(At("data"));
  }
}

}  // namespace
}  // namespace stepbench
