#include "core/os/subprocess.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using Limits = ProgramTest;

TEST_F(Limits, WhatIsTooLargeIsRefusedBeforeAnyWork) {
  for (int i = 0; i < 20; ++i) {
    WriteFile(At(fmt::format("{}.toml", i)), fmt::format("include = ['{}.toml']", i + 1));
  }
  std::filesystem::create_directory_symlink(".", At("again"));
  WriteFile(At("huge.obj"), "");
  std::filesystem::resize_file(At("huge.obj"), 3'000'000'000);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rig.resolution_px = [5000, 5000]", "4096"},
      {"trials = 2000000", "trials is 2000000"},
      {"trials = 1000000\nsweep.scene.height_m = [0.1, 0.2, 0.3]", "sequences"},
      {"[rig]\nrate_hz = 120\nspeed_mps = 0.01\n[scene]\ndistance_m = 20", "frames"},
      {"include = ['0.toml']", "deep"},
      {"include = ['again/s.toml']", "itself"},
      {"include = ['s.toml']", "itself"},
      {std::string(2'000'000, ' '), "MB"},
      {fmt::format("a = {0:[<1000}{0:]<1000}", ""), "nested"},
      {"[scene]\nfamily = 'mesh'\nmesh = 'huge.obj'", "GB"}};
  for (const auto& [toml, cause] : cases) {
    EXPECT_EQ(Stepbench({"generate", SuiteFile(toml), "-o", At("data")}), 2) << cause;
    EXPECT_THAT(complaint, testing::HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(At("data")));
  }
}

TEST_F(Limits, MemoryIsFlatAtTenTimesTheFrames) {
  static constexpr const char* kPrintPeak = R"(import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))";
  const auto peak_kb = [&](const std::string& rate_hz) {
    const std::string suite = SuiteFile(
        "trials = 1\ndetectors = ['plane-contour']\nscene.distance_m = 0.6\nrig.rate_hz = " +
        rate_hz);
    const auto program =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "stepbench";
    Subprocess run({.command = {"python3", "-c", kPrintPeak, program, "run", suite, "--threads=1",
                                "-o", At(rate_hz)},
                    .environment = {"ASAN_OPTIONS=quarantine_size_mb=0:detect_leaks=0"}});
    return std::stod(run.ReadLine(Deadline(300)));
  };
  // The 250 more frames would take 90 MB if their images were kept.
  EXPECT_LT(peak_kb("120") - peak_kb("12"), 15'000);
}

}  // namespace
}  // namespace stepbench
