#include "reports/report.h"

#include "core/json.h"
#include "reports/run_info.h"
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
  record.examples = {{.file = "a.jpg", .frame = 3, .control = true}};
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
  EXPECT_TRUE(loaded[1].examples.at(0).control);
}

TEST(Records, AbsentDamagedAndNewerOnesAreRefused) {
  const TemporaryFolder run;
  const auto load = [&] { return LoadRecords(run.path()); };
  EXPECT_THAT(load, IsRefusedWith("no records"));
  WriteFile(run / "records/a.json", R"({"format": 1})");
  EXPECT_THAT(load, IsRefusedWith("a.json", "damaged"));
  WriteFile(run / "records/a.json", R"({"format": 2})");
  EXPECT_THAT(load, IsRefusedWith("a.json", "Upgrade"));
}

TEST(Reports, SummaryHasNullsWhereNothingWasCounted) {
  const TemporaryFolder run;
  SaveRecord(run.path(), TrialWith({FrameWith(0, 0)}));
  TrialRecord meaningless = TrialWith({}, {}, 0, 1);
  meaningless.applicable = false;
  SaveRecord(run.path(), meaningless);
  WriteReports(run.path());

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
              testing::StartsWith("experiment,detector,task,scene.height_m,applicable,trials,"
                                  "detection_rate,detection_rate_low,"));
}

TEST(Reports, UsersTextStaysText) {
  const TemporaryFolder run;
  TrialRecord record = TrialWith({FrameWith(0, 5)});
  record.experiment = "</script>{data}";
  record.detector = R"(=1+2,"x")";
  record.condition = {{"scene.slope_deg", Value{-1.5}}};
  SaveRecord(run.path(), record);
  WriteReports(run.path());

  for (const char* name : {"summary.csv", "frames.csv"}) {
    EXPECT_THAT(ReadFile(run / name), testing::HasSubstr(R"(,"'=1+2,""x""",step-edge,-1.5,)"));
  }
  EXPECT_THAT(ReadFile(run / "report.html"), testing::HasSubstr("\\u003c/script>{data}"));
}

TEST(Reports, PageHoldsItsPicturesLibraryAndRunInfo) {
  const TemporaryFolder run;
  TrialRecord record = TrialWith({FrameWith(0, 5)});
  record.examples = {{.file = "a.jpg"}, {.file = "deleted.jpg"}};
  WriteFile(run / "a.jpg", "Man");
  SaveRecord(run.path(), record);
  SaveRunInfo(run.path(), {.suite = "quick", .processor = "Z80", .threads = 3});
  WriteReports(run.path());

  EXPECT_EQ(LoadRunInfo(run.path()).threads, 3);
  const std::string page = ReadFile(run / "report.html");
  for (const char* part : {"data:image/jpeg;base64,TWFu", "Chart.js v", R"("processor":"Z80")"}) {
    EXPECT_NE(page.find(part), std::string::npos) << part;
  }
}

}  // namespace
}  // namespace stepbench
