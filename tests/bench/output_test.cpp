// Nothing that stepbench did not write, and no input, is ever replaced.

#include "core/io/image_file.h"
#include "core/os/file_ledger.h"
#include "tests/bench/faults.h"

namespace stepbench {
namespace {

class Output : public Faults {
 protected:
  Output() { suite = SuiteFile(fmt::format("trials = 1{}", kFaultSuite.substr(11))); }

  int Forced(Words command) {
    command.emplace_back("--force");
    return Stepbench(command);
  }

  void ExpectRefusal(const Words& command, const std::string& why) {
    const auto before = FilesIn("");
    EXPECT_EQ(command.front() == "report" ? Stepbench(command) : Forced(command), 2);
    EXPECT_THAT(complaint, HasSubstr(why));
    EXPECT_TRUE(FilesIn("") == before);
  }

  [[nodiscard]] Words OneFrame(const std::string& depth, const std::string& output) const {
    return {"detect",
            "--depth",
            At(depth),
            "--camera",
            At("data/s-c00-t000/camera.yaml"),
            "--stages",
            "--depth-scale=5000",
            "--detector=plane-contour",
            "-o",
            At(output)};
  }

  // Each command that writes a folder, with one of its files. Later ones read the earlier.
  [[nodiscard]] std::vector<std::pair<Words, std::string>> FolderCommands() const {
    const std::string detector = "--detector=plane-contour";
    return {
        {Command("data", {"--normals", "--flow", "--cloud"}, "generate"),
         "data/s-c00-t000/rgb/000001.png"},
        {Command("run"), "run/summary.csv"},
        {Command("shard", {"--shard=0/1"}), "shard/suite/s.toml"},
        {{"merge", At("shard"), "-o", At("merged")}, "merged/report.html"},
        {{"detect", At("data"), detector, "--stages", "-o", At("p")}, "p/s-c00-t000/000001.png"},
        {{"score", At("data"), At("p"), "-o", At("scored")}, "scored/frames.csv"},
        {{"detect", At("data/s-c00-t000"), "--depth-scale=5000", detector, "-o", At("found")},
         "found/masks/000001.png"},
        {OneFrame("data/s-c00-t000/depth/000000.png", "frame"), "frame/mask.png"},
        {{"replay", At("run"), "s-c00-t000", "-o", At("replay")}, "replay/replay.txt"}};
  }
};

TEST_F(Output, NoCommandReplacesAUsersFileInItsFolder) {
  for (const auto& [command, file] : FolderCommands()) {
    SCOPED_TRACE(file);
    const std::string output = *fs::path(file).begin();
    WriteFile(At(file), "mine");
    EXPECT_EQ(Forced(command), 2);
    EXPECT_EQ(FilesIn(output).size(), 1);
    fs::remove_all(At(output));

    WriteFile(At(output + "/photos/000001.png"), "mine");
    ASSERT_EQ(Forced(command), 0) << complaint;
    const std::string ours = ReadFile(At(file));
    WriteFile(At(file), ours + "mine\n");
    ExpectRefusal(command, file + " has been changed");
    WriteFile(At(file), ours);
    ASSERT_EQ(Forced(command), 0) << complaint;
    EXPECT_EQ(ReadFile(At(output + "/photos/000001.png")), "mine");

    // A file that bench/output/layout.cpp lacks would be neither guarded nor cleared away.
    EXPECT_EQ(FileLedger(At(output)).Names().size() + 2, FilesIn(output).size());
  }
}

TEST_F(Output, ForceReplacesFoldersFromBeforeThereWereLedgers) {
  fs::copy(STEPBENCH_SOURCE_DIR "/tests/samples", folder.path(), fs::copy_options::recursive);
  ASSERT_EQ(Stepbench({"report", At("run-1")}), 0) << complaint;
  EXPECT_EQ(Forced(Command("run-1")), 0) << complaint;
  EXPECT_FALSE(fs::exists(At("run-1/suite/sample.toml")));
  EXPECT_EQ(Forced(Command("dataset-1", {}, "generate")), 0) << complaint;
  EXPECT_FALSE(fs::exists(At("dataset-1/sample-c00-t000")));
  EXPECT_EQ(
      Forced({"detect", At("dataset-1"), "--detector=plane-contour", "-o", At("predictions-1")}),
      0);
  EXPECT_FALSE(fs::exists(At("predictions-1/sample-c00-t000")));
  EXPECT_EQ(Forced({"baseline", At("run-1"), "-o", At("baseline-1.json")}), 0) << complaint;
}

TEST_F(Output, ReportKeepsATableThatTheUserHasShortened) {
  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  const std::string table = ReadFile(At("run/summary.csv"));
  WriteFile(At("run/summary.csv"), table.substr(0, table.find('\n') + 1));
  ExpectRefusal({"report", At("run")}, "summary.csv has been changed");
  fs::remove(At("run/summary.csv"));
  EXPECT_EQ(Stepbench({"report", At("run")}), 0) << complaint;
  EXPECT_EQ(ReadFile(At("run/summary.csv")), table);
}

TEST_F(Output, NoCommandReplacesAUsersSingleFile) {
  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  const auto compare_to = [&](const char* option, const char* file) {
    return std::pair(Words{"compare", At("run"), At("run"), option, At(file)}, std::string(file));
  };
  for (const auto& [command, file] : std::vector<std::pair<Words, std::string>>{
           {Command("best.toml", {"--detector=ipm-mrf", "--budget=5"}, "tune"), "best.toml"},
           {Command("sheet.jpg", {"--count=1"}, "preview"), "sheet.jpg"},
           {{"baseline", At("run"), "-o", At("base.json")}, "base.json"},
           compare_to("--markdown", "v.md"),
           compare_to("--junit", "v.xml"),
           compare_to("--html", "v.html")}) {
    SCOPED_TRACE(file);
    ASSERT_EQ(Stepbench(command), 0) << complaint;
    EXPECT_EQ(Stepbench(command), 2);
    ASSERT_EQ(Forced(command), 0) << complaint;
    WriteFile(At(file), "# Mine\n" + ReadFile(At(file)));
    ExpectRefusal(command, "not even --force");
  }
  WriteImage(At("photo.jpg"), cv::Mat3b::zeros(8, 8));
  ExpectRefusal(Command("photo.jpg", {}, "preview"), "not known");
  ExpectRefusal({"train", "-o", At("photo.jpg")}, "not known");
  ExpectRefusal({"baseline", At("run"), "-o", At("run/summary.json")}, "not known");
}

TEST_F(Output, NoInputIsReplacedThoughStepbenchWroteIt) {
  const Words tune = {"--detector=ipm-mrf", "--budget=5"};
  ExpectRefusal(Command("s.toml", tune, "tune"), "is an input");
  ASSERT_EQ(Stepbench(Command("data", {}, "generate")), 0) << complaint;
  ASSERT_EQ(Stepbench(Command("run")), 0) << complaint;
  ASSERT_EQ(Stepbench(Command("sheet.png", {"--count=1"}, "preview")), 0) << complaint;

  fs::create_symlink(At("sheet.png"), At("soft.png"));
  fs::create_hard_link(At("sheet.png"), At("hard.png"));
  for (const char* name : {"sheet.png", "soft.png", "hard.png"}) {
    ExpectRefusal(Command("sheet.png", {"--set", "scene.floor_image=" + At(name)}, "preview"),
                  "is an input");
  }
  ExpectRefusal({"run", At("run/suite.toml"), "-o", At("run")}, "is an input");
  ExpectRefusal({"run", SuiteFile("include = ['run/suite/s.toml']", "outer.toml"), "-o", At("run")},
                "is an input");
  ExpectRefusal({"generate", SuiteFile("rig.camera = 'data/s-c00-t000/camera.yaml'", "own.toml"),
                 "-o", At("data")},
                "is an input");
}

}  // namespace
}  // namespace stepbench
