#pragma once

#include <chrono>
#include <csignal>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/program.h"
#include "tests/processes.h"

namespace stepbench {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

inline constexpr std::string_view kFaultSuite = R"(
trials = 4
detectors = ["plane-contour"]
scene.distance_m = 0.5
rig = {preset = "robot", resolution_px = [96, 72], focal_px = 75}
sweep.scene.height_m = [0.004, 0.05]
)";

class Faults : public ProgramTest {
 protected:
  [[nodiscard]] Words Command(const std::string& output, Words more = {},
                              const std::string& verb = "run") const {
    more.insert(more.begin(), {verb, suite, "-o", At(output)});
    return more;
  }

  // Starts the real program, after a line of shell.
  [[nodiscard]] pid_t Launch(Words words, const std::string& before = ":") const {
    const fs::path built = fs::read_symlink("/proc/self/exe").parent_path();
    const std::string script = "exec >\"$0\" 2>&1; " + before + "; exec \"$@\"";
    words.insert(words.begin(), {"sh", "-c", script, At("log"), built / "stepbench"});
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    pid_t id = 0;
    if (posix_spawnp(&id, "sh", nullptr, nullptr, pointers.data(), environ) != 0) {
      throw std::runtime_error("cannot start sh");
    }
    return id;
  }

  // As a shell gives it.
  static int StatusOfProcess(pid_t id) {
    int status = 0;
    waitpid(id, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

  // For work that the real program began, which the tests' own program may not resume.
  int RunProgram(const Words& words, const std::string& before = ":") {
    const int status = StatusOfProcess(Launch(words, before));
    complaint = ReadFile(At("log"));
    return status;
  }

  // A detector that marks one pixel with the value of `score`. It first runs `act` for each frame,
  // and notes each sequence in the file `sequences`.
  [[nodiscard]] std::string ScriptedDetector(const std::string& act = ":") const {
    WriteFile(At("detector.sh"), fmt::format(R"sh(cd "$(dirname "$0")"
echo '{{"task": "step-edge", "inputs": ["depth"], "stateless": true}}'
while read -r line; do
  case $line in '{{"sequence"'*) echo >>sequences; continue;; esac
  score=377
  {}
  mask=${{line#*\"mask\":\"}}
  {{ printf "P5 96 72 255\n\\$score"; head -c 6911 /dev/zero; }} >"${{mask%%\"*}}"
  echo '{{"time_ms": 1}}'
done)sh",
                                             act));
    return fmt::format("--detector=mine=exec:sh '{}'", At("detector.sh"));
  }

  static bool Await(const std::function<bool()>& condition) {
    const Deadline deadline(60);
    while (!condition() && !deadline.Passed()) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return !deadline.Passed();
  }

  // Leaves the folder as a kill just before the end does, by losing what the command prints.
  void StopAtTheEnd(const Words& command) {
    std::ostream nowhere(nullptr);
    std::ostringstream err;
    ASSERT_EQ(RunCommandLine(command, {nowhere, err}), 3);
    ASSERT_THAT(err.str(), HasSubstr("cannot write to the standard output"));
  }

  [[nodiscard]] std::map<fs::path, std::string> FilesIn(const std::string& name) const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(At(name))) {
      if (entry.is_regular_file()) {
        files[entry.path().lexically_relative(At(name))] = ReadFile(entry);
      }
    }
    return files;
  }

  int Merge(Words shards) {
    std::ranges::transform(shards, shards.begin(), [&](const auto& name) { return At(name); });
    shards.insert(shards.begin(), {"merge", "-o", At("merged")});
    return Stepbench(shards);
  }

  std::string suite = SuiteFile(kFaultSuite);
};

}  // namespace stepbench
