#include "reports/pages/report.h"

#include "core/io/json.h"
#include "reports/analysis/clip_choice.h"
#include "reports/records/run_info.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(Records, ComeBackWholeAndInTheOrderOfTheSuite) {
  const TemporaryFolder run;
  TrialRecord record = TrialWith({FrameWith(3, 5, 7, 9)}, {FrameWith(4, 1)}, 10000);
  record.detector = "../a/b";
  record.task = Task::kObstacle;
  record.frames[0].distance_m = 0.1 + 0.2;
  SaveRecord(run.path(), record);
  SaveRecord(run.path(), TrialWith({}, {}, 9999));
  WriteFile(run / "records/interrupted.json.partial", "{");

  const std::vector<TrialRecord> loaded = LoadRecords(run.path());
  ASSERT_EQ(loaded.size(), 2U);
  EXPECT_EQ(loaded[1].detector, record.detector);
  EXPECT_EQ(loaded[1].task, Task::kObstacle);
  EXPECT_EQ(loaded[1].condition, record.condition);
  EXPECT_EQ(loaded[1].frames.at(0).distance_m, 0.1 + 0.2);
  EXPECT_EQ(loaded[1].frames.at(0).height_m, std::nullopt);
  EXPECT_EQ(loaded[1].frames.at(0).pixels.false_positives[kDefaultThreshold], 9);
  EXPECT_EQ(loaded[1].control_frames.at(0).index, 4);
}

TEST(Records, AbsentDamagedAndNewerOnesAreRefused) {
  const TemporaryFolder run;
  const auto load = [&] { return LoadRecords(run.path()); };
  EXPECT_THAT(load, IsRefusedWith("no records"));
  WriteFile(run / "records/a.json", R"({"format": 1})");
  EXPECT_THAT(load, IsRefusedWith("a.json", "damaged"));
  WriteFile(run / "records/a.json", R"({"format": 999})");
  EXPECT_THAT(load, IsRefusedWith("a.json", "Upgrade"));
}

TEST(Reports, SummaryHasNullsWhereNothingWasCounted) {
  const TemporaryFolder run;
  SaveRecord(run.path(), TrialWith({FrameWith(0, 0)}));
  TrialRecord meaningless = TrialWith({}, {}, 0, 1);
  meaningless.applicable = false;
  SaveRecord(run.path(), meaningless);
  WriteReports(run.path(), LoadRecords(run.path()));

  const Json summary = Json::parse(ReadFile(run / "summary.json"));
  const Json nothing = Json::parse(R"({"value": null, "low": null, "high": null})");
  const Json& row = summary.at("rows").at(0);
  EXPECT_EQ(summary.at("format"), 1);
  EXPECT_EQ(row.at("condition").at("scene.height_m"), 0.02);
  EXPECT_EQ(row.at("recall").at("value"), 0);
  EXPECT_EQ(row.at("precision"), nothing);
  EXPECT_TRUE(row.at("time_ms").is_null());
  EXPECT_EQ(summary.at("rows").at(1).at("applicable"), false);
  EXPECT_EQ(summary.at("rows").at(1).at("detection_rate"), nothing);
  EXPECT_EQ(summary.at("totals").at(0).at("hazard_free_false_positive_rate"), nothing);
  EXPECT_THAT(ReadFile(run / "summary.csv"),
              testing::StartsWith("experiment,detector,task,scene.height_m,applicable,passable,"
                                  "trials,controls,detection_rate,detection_rate_low,"));
}

TEST(Reports, UsersTextStaysText) {
  const TemporaryFolder run;
  TrialRecord record = TrialWith({FrameWith(0, 5)});
  record.experiment = "</script>{data}";
  record.detector = R"(=1+2,"x")";
  record.condition = {{"scene.slope_deg", Value{-1.5}}};
  SaveRecord(run.path(), record);
  WriteReports(run.path(), LoadRecords(run.path()));

  for (const char* name : {"summary.csv", "frames.csv"}) {
    EXPECT_THAT(ReadFile(run / name), testing::HasSubstr(R"(,"'=1+2,""x""",step-edge,-1.5,)"));
  }
  EXPECT_THAT(ReadFile(run / "report.html"), testing::HasSubstr("\\u003c/script>{data}"));
}

TEST(Reports, PageHoldsItsPicturesLibraryAndRunInfo) {
  const TemporaryFolder run;
  SaveRecord(run.path(), TrialWith({FrameWith(0, 5)}));
  SaveClips(run.path(), {{.frames = {{.files = {{"colour", "a.jpg"}, {"depth", "gone.jpg"}}}}}});
  WriteFile(run / "examples/a.jpg", "Man");
  SaveRunInfo(run.path(), {.suite = "quick", .processor = "Z80", .threads = 3});
  WriteReports(run.path(), LoadRecords(run.path()));

  EXPECT_EQ(LoadRunInfo(run.path()).threads, 3);
  const std::string page = ReadFile(run / "report.html");
  for (const char* part : {"data:image/jpeg;base64,TWFu", "Chart.js v", R"("processor":"Z80")"}) {
    EXPECT_NE(page.find(part), std::string::npos) << part;
  }
}

TEST(Reports, PageStaysSmallHoweverManyClipsThereAre) {
  const TemporaryFolder run;
  SaveRecord(run.path(), TrialWith({FrameWith(0, 5)}));
  std::vector<Clip> clips;
  for (int i = 0; i < 40; ++i) {
    const std::string name = fmt::format("{}.jpg", i);
    WriteFile(run / "examples" / name, std::string(200'000, 'x'));
    clips.push_back({.frames = {{.files = {{"colour", name}}}}});
  }
  SaveClips(run.path(), clips);
  WriteReports(run.path(), LoadRecords(run.path()));
  EXPECT_THAT(std::filesystem::file_size(run / "report.html"),
              testing::AllOf(testing::Gt(3'000'000U), testing::Lt(5'000'000U)));
}

TEST(Clips, TheHighestMissComesFirstAndAPassableStepIsNoMiss) {
  std::vector<TrialRecord> records;
  for (const int found : {0, 2, 1, 0, 6, 10, 8}) {
    const int trial = static_cast<int>(records.size());
    records.push_back(TrialWith({FrameWith(0, found)}, {FrameWith(0, 0)}, trial));
    records.back().true_height_m = trial == 0 ? -0.02 : -0.1;
  }
  records[3].passable = true;

  const std::vector<ClipChoice> choices = ChooseClips(records);
  ASSERT_EQ(choices.size(), 3U);
  EXPECT_EQ(choices[0].record->trial, 2);
  EXPECT_EQ(choices[1].record->trial, 6);
  EXPECT_EQ(choices[1].clip.kind, "Typical success");
  EXPECT_EQ(choices[2].record->trial, 1);
}

TEST(Clips, ALongDriveIsShownOnceAndAroundItsWorstFrame) {
  std::vector<FrameRecord> drive;
  for (int index = 0; index < 500; ++index) {
    drive.push_back(FrameWith(index, 0, 0, index == 321 ? 90 : 0));
    drive.back().false_blob = index == 320 || index == 321;
  }
  const std::vector records = {TrialWith({}, drive, 0, 0), TrialWith({}, drive, 0, 1)};

  const std::vector<ClipChoice> choices = ChooseClips(records);
  ASSERT_EQ(choices.size(), 1U);
  EXPECT_TRUE(choices[0].control);
  EXPECT_EQ(choices[0].clip.key_frame, 321);
  EXPECT_EQ(std::ssize(choices[0].clip.frames), kMostClipFrames);
  EXPECT_THAT(choices[0].clip.frames, testing::Contains(testing::Field(&ClipFrame::index, 321)));
}

}  // namespace
}  // namespace stepbench
