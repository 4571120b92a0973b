#include "tests/bench/faults.h"

#include "bench/output/folder_lock.h"
#include "core/random.h"

namespace stepbench {
namespace {

TEST_F(Faults, RunKilledAtTwentyRandomMomentsEndsWithTheSameFigures) {
  const auto command = [&](const std::string& name) { return Command(name, {"--trials", "2"}); };
  using Clock = std::chrono::steady_clock;
  const auto launch_until_output = [&](const std::string& name) {
    const pid_t id = Launch(command(name));
    EXPECT_TRUE(Await([&] { return fs::exists(At(name)); }));
    return id;
  };
  const pid_t whole = launch_until_output("whole");
  const Clock::time_point start = Clock::now();
  ASSERT_EQ(StatusOfProcess(whole), 0);
  const Clock::duration length = Clock::now() - start;

  Random random(7);
  for (int moment = 0; moment < 20; ++moment) {
    const std::string name = fmt::format("run{}", moment);
    const pid_t id = launch_until_output(name);
    // Starting and reporting are brief, so a quarter of the kills are aimed at each.
    const double share = static_cast<double>(random.Bits() % 1000) / 1000;
    if (moment % 4 == 1) {
      EXPECT_TRUE(Await([&] { return fs::exists(At(name + "/examples")); }));
    }
    std::this_thread::sleep_for(length * share * (moment % 4 < 2 ? 0.02 : 1));
    kill(id, SIGKILL);
    if (StatusOfProcess(id) != 0 && RunProgram(command(name)) != 0) {
      EXPECT_THAT(complaint, HasSubstr("holds a finished run"));
    }
    EXPECT_EQ(AccuracyRows(name), AccuracyRows("whole")) << name;
    EXPECT_EQ(FilesIn(name).size(), FilesIn("whole").size()) << name;
    EXPECT_TRUE(FilesIn(name + "/examples") == FilesIn("whole/examples")) << name;
  }
}

TEST_F(Faults, ResumesOnlyTheSamePlanAndPlaysOnlyWhatIsLeft) {
  StopAtTheEnd(Command("run"));
  const Json rows = AccuracyRows("run");
  const std::string kept = ReadFile(At("run/records/e00-d00-c000-t0000.json"));
  fs::remove(At("run/records/e00-d00-c001-t0001.json"));
  WriteFile(At("run/records/e00-d00-c000-t0002.json"), "");

  EXPECT_EQ(Stepbench(Command("run", {"--seed", "2"})), 2);
  EXPECT_THAT(complaint, HasSubstr("seed was 1, and is now 2"));
  EXPECT_EQ(Stepbench(Command("run", {"--shard", "0/2"})), 2);
  EXPECT_THAT(complaint, HasSubstr("--shard was 0/1"));
  EXPECT_EQ(Stepbench(Command("run", {"--detector", "ipm-mrf"})), 2);
  EXPECT_THAT(complaint, HasSubstr("detectors was"));

  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  EXPECT_THAT(complaint, HasSubstr("8 of 12 were played before"));
  EXPECT_EQ(AccuracyRows("run"), rows);
  EXPECT_EQ(ReadFile(At("run/records/e00-d00-c000-t0000.json")), kept);
  EXPECT_EQ(Stepbench(Command("run")), 2);
  EXPECT_THAT(complaint, HasSubstr("holds a finished run"));

  StopAtTheEnd(Command("run", {"--force"}));
  ASSERT_EQ(Stepbench(Command("run", {"--force"})), 0);
  EXPECT_THAT(complaint, testing::Not(HasSubstr("played before")));
}

TEST_F(Faults, GenerateAndMinHeightResume) {
  StopAtTheEnd(Command("data", {}, "generate"));
  auto files = FilesIn("data");
  fs::remove(At("data/s-c01-t002/sequence.json"));
  fs::remove_all(At("data/s-c01-t002/depth"));
  EXPECT_EQ(Stepbench({"detect", At("data"), "--detector", "ipm-mrf", "-o", At("masks")}), 3);
  ASSERT_EQ(Stepbench(Command("data", {}, "generate")), 0) << complaint;
  files.erase("stepbench-unfinished.json");
  EXPECT_TRUE(FilesIn("data") == files);

  StopAtTheEnd(Command("search", {"--trials", "12"}, "min-height"));
  const Json rows = AccuracyRows("search");
  fs::remove(*fs::directory_iterator(At("search/records")));
  ASSERT_EQ(Stepbench(Command("search", {"--trials", "12"}, "min-height")), 0) << complaint;
  EXPECT_THAT(complaint, HasSubstr("played before"));
  EXPECT_EQ(AccuracyRows("search"), rows);
}

TEST_F(Faults, SignalsLeaveNoChildAndNoTemporaryFolder) {
  fs::create_directory(At("tmp"));
  for (const int number : {SIGINT, SIGTERM, SIGKILL}) {
    const std::string ids = At(fmt::format("ids{}", number));
    const std::string detector =
        fmt::format("slow=exec:sleep 99 & echo $$ $! >'{0}.new'; mv '{0}.new' '{0}'; wait", ids);
    const pid_t id = Launch(Command("run", {"--detector", detector}),
                            fmt::format("export TMPDIR='{}'", At("tmp")));
    EXPECT_TRUE(Await([&] { return fs::exists(ids); }));
    EXPECT_FALSE(fs::is_empty(At("tmp")));
    kill(id, number);
    EXPECT_EQ(StatusOfProcess(id), 128 + number);
    EXPECT_TRUE(AllEnd(ids));
    EXPECT_TRUE(Await([&] { return fs::is_empty(At("tmp")); }));
  }
}

TEST_F(Faults, FullDiskGivesOneErrorAndNothingThatLooksWhole) {
  EXPECT_EQ(StatusOfProcess(Launch(Command("run"), "ulimit -f 100")), 3);
  EXPECT_THAT(ReadFile(At("log")), testing::EndsWith("Make room, and give the command again.\n"));
  for (const auto& [name, bytes] : FilesIn("run")) {
    EXPECT_NE(name, "report.html");
    EXPECT_NE(name.extension(), ".partial");
  }
  EXPECT_EQ(RunProgram(Command("run")), 0) << complaint;
  EXPECT_EQ(StatusOfProcess(Launch({"list"}, "exec >/dev/full")), 3);
}

TEST_F(Faults, ForceSparesTheUsersFilesAndAFolderInUse) {
  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  const Words mine = {"run/examples/mine.png", "run/suite/mine.toml", "run/masks/a/notes.txt"};
  for (const std::string& name : mine) {
    WriteFile(At(name), "mine");
  }
  {
    const FolderLock other(At("run"));
    EXPECT_EQ(Stepbench(Command("run", {"--force"})), 2);
    EXPECT_THAT(complaint, HasSubstr("in use"));
  }
  ASSERT_EQ(Stepbench(Command("run", {"--force", "--trials", "1"})), 0) << complaint;
  EXPECT_EQ(FilesIn("run/records").size(), 2);
  for (const std::string& name : mine) {
    EXPECT_EQ(ReadFile(At(name)), "mine");
  }
  WriteFile(At("project/run.json"), "{}");
  EXPECT_EQ(Stepbench(Command("project", {"--force"})), 2);
}

TEST_F(Faults, ShardsFromCheckoutsThatAreGoneMergeIntoTheWholeRun) {
  const std::string toml = fmt::format("tables = ['paired']{}", kFaultSuite);
  const auto run_in = [&](const std::string& name, const std::string& shard) {
    suite = SuiteFile(toml, name + "-checkout/s.toml");
    const std::string checkout = At(name + "-checkout");
    fs::copy(STEPBENCH_SOURCE_DIR "/examples/detector.py", checkout);
    ASSERT_EQ(
        Stepbench(Command(name, {"--shard", shard, "--detector", "plane-contour", "--detector",
                                 fmt::format("mine=exec:python3 {}/detector.py", checkout), "--set",
                                 "detector.mine.folder=" + checkout})),
        0)
        << complaint;
    fs::remove_all(checkout);
  };
  run_in("whole", "0/1");
  const Words shards = {"4", "0", "3", "1", "2"};  // One more than there are groups.
  for (const std::string& index : shards) {
    run_in(index, index + "/5");
  }
  ASSERT_EQ(Merge(shards), 0) << complaint;
  EXPECT_EQ(AccuracyRows("merged"), AccuracyRows("whole"));
  EXPECT_EQ(ReadFile(At("merged/tables.json")), ReadFile(At("whole/tables.json")));
  EXPECT_TRUE(FilesIn("merged/examples") == FilesIn("whole/examples"));
  EXPECT_EQ(Stepbench({"compare", At("whole"), At("merged")}), 0) << printed;
  EXPECT_EQ(Stepbench({"compare", At("0"), At("0")}), 3);
  EXPECT_EQ(Stepbench({"baseline", At("0"), "-o", At("base.json")}), 3);
  EXPECT_EQ(Stepbench({"report", At("0")}), 3);
}

TEST_F(Faults, MergeNamesTheShardThatItRefuses) {
  ASSERT_EQ(Stepbench(Command("a", {"--shard", "0/2"})), 0) << complaint;
  ASSERT_EQ(Stepbench(Command("foreign", {"--shard", "1/2", "--seed", "9"})), 0);
  ASSERT_EQ(Stepbench(Command("third", {"--shard", "1/3"})), 0);
  ASSERT_EQ(Stepbench(Command("short", {"--shard", "1/2"})), 0);
  fs::remove(*fs::directory_iterator(At("short/records")));
  StopAtTheEnd(Command("stopped", {"--shard", "1/2"}));
  for (const auto& [shards, status, text] : std::vector<std::tuple<Words, int, std::string>>{
           {{"a"}, 3, "missing: shard 1/2"},
           {{"a", "a"}, 2, "both shard 0/2"},
           {{"a", "foreign"}, 3, "seed is 9 here, but 1 there"},
           {{"a", "third"}, 3, "third is shard 1/3"},
           {{"a", "short"}, 3, "short does not have the records"},
           {{"a", "stopped"}, 3, "stopped did not finish"},
           {{"a", "absent"}, 2, "absent is not a shard"}}) {
    EXPECT_EQ(Merge(shards), status) << text;
    EXPECT_THAT(complaint, HasSubstr(text));
  }
  EXPECT_FALSE(fs::exists(At("merged")));
  for (const char* shard : {"2/2", "-1/2", "0/0", "1", "0/2x"}) {
    EXPECT_EQ(Stepbench(Command("bad", {std::string("--shard=") + shard})), 2) << shard;
  }
}

TEST_F(Faults, LibTorchIsLoadedOnlyWhenItIsNeeded) {
  const auto loads = [&](const Words& more) {
    fs::remove_all(At("run"));
    EXPECT_EQ(RunProgram(Command("run", more), "export LD_DEBUG=files"), 0) << complaint;
    return complaint.find("libtorch") != std::string::npos;
  };
  EXPECT_FALSE(loads({"--detector=patch-cnn"}));
  EXPECT_TRUE(loads({"--detector=patch-cnn", "--set=detector.patch-cnn.mask=network"}));
}

}  // namespace
}  // namespace stepbench
