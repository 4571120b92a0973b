// Against stand-ins for Slurm's commands. scripts/test-slurm has a real one, but only one cluster.

#include "tests/bench/faults.h"

namespace stepbench {
namespace {

class Slurm : public Faults {
 protected:
  Slurm() {
    // Jobs run at once, unless the file `hold` exists: then they wait in the queue of cluster far.
    StandIn("sbatch", R"sh(for word; do
  case $word in --array=*) tasks=${word#*=};; --wrap=*) script=${word#*=};; esac
done
echo "$tasks" >>submitted
[ -e hold ] || for task in $(echo "$tasks" | tr , ' '); do
  SLURM_ARRAY_TASK_ID=$task sh -c "$script"
done
echo '7;far')sh");
    StandIn("squeue", R"sh(echo >>asked
case "$* $SQUEUE_PARTITION" in
  *--clusters=far*' ') echo 'CLUSTER: far'; [ ! -e hold ] || printf '0\n1\n';;
esac)sh");
    StandIn("scancel", R"sh(case $* in *--clusters=far*) : >cancelled;; esac)sh");
    StandIn("scontrol", "cat config");
  }

  void StandIn(const std::string& name, const std::string& script) const {
    WriteFile(At("bin/" + name), fmt::format("#!/bin/sh\ncd '{}'\n{}\n", At(""), script));
    fs::permissions(At("bin/" + name), fs::perms::owner_all);
  }

  std::string on_path = fmt::format("export PATH='{}':\"$PATH\"", At("bin"));
};

TEST_F(Slurm, JobsOnAnotherClusterAreWatchedAndCancelledThere) {
  WriteFile(At("hold"), "");
  for (auto [options, environment] : std::vector<std::pair<Words, std::string>>{
           {{"--sbatch=--clusters=far"}, " SQUEUE_PARTITION=other"},
           {{"--sbatch=-M", "--sbatch=far"}, " SLURM_CLUSTERS=near"},
           {{"--sbatch=-Mfar"}, ""},
           {{}, " SBATCH_CLUSTERS=far"}}) {
    options.insert(options.end(), {"--slurm=2", "--force"});
    const pid_t id = Launch(Command("run", options), on_path + environment);
    EXPECT_TRUE(Await([&] { return fs::exists(At("asked")) && fs::file_size(At("asked")) >= 2; }));
    kill(id, SIGINT);
    EXPECT_EQ(StatusOfProcess(id), 128 + SIGINT);
    EXPECT_EQ(ReadFile(At("submitted")), "0,1\n");
    ASSERT_TRUE(Await([&] { return fs::exists(At("cancelled")); }));
    for (const char* name : {"asked", "submitted", "cancelled"}) {
      fs::remove(At(name));
    }
  }
}

TEST_F(Slurm, RefusesMoreShardsThanAJobArrayHolds) {
  EXPECT_EQ(RunProgram(Command("run", {"--slurm=1002"}), on_path), 2);
  EXPECT_THAT(complaint, HasSubstr("at most 1001 jobs"));
  WriteFile(At("config"), "MaxArraySize            = 4\n");
  EXPECT_EQ(RunProgram(Command("run", {"--slurm=5"}), on_path), 2);
  EXPECT_THAT(complaint, HasSubstr("at most 4 jobs"));
  EXPECT_FALSE(fs::exists(At("run")));
}

TEST_F(Slurm, RepeatingARunSubmitsTheShardsWithFailedTrials) {
  const Words command = Command(
      "run",
      {ScriptedDetector("[ -e crashed ] || { : >crashed; exit 1; }"), "--trials=2", "--slurm=2"});
  EXPECT_EQ(RunProgram(command, on_path), 3) << complaint;
  EXPECT_EQ(RunProgram(command, on_path), 0) << complaint;
  for (const char* run : {"run", "run/shards/1"}) {
    fs::resize_file(At(run) + "/masks/e00-d00-c000-t0001.json", 0);
  }
  EXPECT_EQ(RunProgram(command, on_path), 0) << complaint;
  EXPECT_EQ(ReadFile(At("submitted")), "0,1\n0\n1\n");
  EXPECT_EQ(RunProgram(Command("run", {"--trials=1", "--force"})), 0) << complaint;
  EXPECT_FALSE(fs::exists(At("run/shards")));
}

}  // namespace
}  // namespace stepbench
