#include "core/os/subprocess.h"

#include <csignal>

#include <unistd.h>

#include "core/os/blender.h"
#include "tests/processes.h"

namespace stepbench {
namespace {

const Deadline kAmple(3600);

Subprocess Shell(const std::string& script) { return Subprocess({{"sh", "-c", script}}); }

TEST(Subprocess, ExchangesMoreThanAPipeHolds) {
  Subprocess cat({{"cat"}});
  const std::string line(300000, 'x');
  cat.Write(line + "\nlast\n", kAmple);
  EXPECT_EQ(cat.ReadLine(kAmple), line);
  EXPECT_EQ(cat.ReadLine(kAmple), "last");
}

TEST(Subprocess, GivesLastWordsAndThenTheStatusThoughAGrandchildHoldsThePipes) {
  Subprocess child = Shell("sleep 600 & seq 100000 >&2; echo bye; exit 3");
  EXPECT_EQ(child.ReadLine(kAmple), "bye");
  EXPECT_THAT([&] { (void)child.ReadLine(kAmple); }, FailsWith("exited with status 3"));
  EXPECT_THAT(child.error_tail(), testing::EndsWith("99999\n100000\n"));
  EXPECT_LT(child.error_tail().size(), 10000);
}

TEST(Subprocess, WritingToADeadOrDeafChildThrows) {
  const std::string flood(1 << 20, 'x');
  EXPECT_THAT([&] { Shell("kill -s TERM $$").Write(flood, kAmple); }, FailsWith("signal 15"));
  EXPECT_THAT([&] { Shell("sleep 600").Write(flood, Deadline(0.1)); },
              FailsWith("did not read its input within 0.1 s"));
}

TEST(Subprocess, RefusesAnEndlessLineAndAMissingProgram) {
  EXPECT_THAT([] { (void)Shell("cat /dev/zero").ReadLine(kAmple); }, FailsWith("line of more"));
  EXPECT_THAT([] { Subprocess({{"no-such-program"}}); }, IsRefusedWith("no-such-program"));
}

TEST(Subprocess, OverridesTheEnvironment) {
  Subprocess child({.command = {"sh", "-c", "echo $HOME"}, .environment = {"HOME=/elsewhere"}});
  EXPECT_EQ(child.ReadLine(kAmple), "/elsewhere");
}

TEST(Subprocess, ChildrenAndScratchGoWhenTheParentIsKilled) {
  for (const int signal : {SIGTERM, SIGKILL}) {
    const TemporaryFolder folder;
    WriteFile(folder / "scratch/file", "");
    const auto parent = [&] {
      Subprocess child(
          {.command = {"sh", "-c", "sleep 600 & echo $$ $!; wait"}, .scratch = folder / "scratch"});
      WriteFile(folder / "ids", child.ReadLine(kAmple));
      raise(signal);
    };
    EXPECT_EXIT(parent(), testing::KilledBySignal(signal), "");
    EXPECT_TRUE(AllEnd(folder / "ids"));
    EXPECT_FALSE(std::filesystem::exists(folder / "scratch"));
  }
}

TEST(Blender, RunsAScriptOnArgumentsAndQuotesItsTraceback) {
  SKIP_WITHOUT_BLENDER();
  const TemporaryFolder folder;
  const std::string script =
      "import sys\nopen(sys.argv[-1], 'w').close()\nprint('stepbench: done', flush=True)";
  RunBlender({}, script, {folder / "a file"});
  EXPECT_TRUE(std::filesystem::exists(folder / "a file"));
  EXPECT_THAT([&] { RunBlender({}, script, {folder / "absent/file"}); },
              FailsWith("exited with status 1", "FileNotFoundError"));
}

}  // namespace
}  // namespace stepbench
