// Opens a report in headless Chromium, where browser_probe.js uses it as a reader would.

#include "core/io/image_file.h"
#include "core/io/json.h"
#include "core/os/subprocess.h"
#include "reports/pages/report.h"
#include "reports/records/clips.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

constexpr const char* kOddExperiment = "</script><i>{data}";
constexpr const char* kOddDetector =
    R"(=it's "<i>mine</i>",_with_a_name_too_long_for_any_narrow_screen_to_hold)";

// Four heights at two values of another axis. The higher ones are found,
// and trial 0 fails on its control.
TrialRecord OddTrial(int condition, int trial) {
  const int height = condition % 4;
  const int found = height + trial % 2 > 1 ? 10 : 0;
  TrialRecord record = TrialWith({FrameWith(0, found, 10 * found, 5), FrameWith(1, found)},
                                 {FrameWith(0, 0), FrameWith(1, 0)}, trial, condition);
  record.experiment = kOddExperiment;
  record.detector = kOddDetector;
  record.true_height_m = 0.02 * (height + 1);
  record.control_index = condition / 4;
  record.condition = {{std::string(kHeightKey), Value{*record.true_height_m}},
                      {"rig.<i>", Value{1.0 + record.control_index}}};
  record.frames[0].time_ms = 5;
  record.frames[0].own_time_ms = 4;
  record.control_frames[1].travelled_m = 1;
  record.control_frames[0].failure = trial == 0 ? "it broke\n<i>line 2</i>" : "";
  for (int index = 0; index < 4; ++index) {
    record.approach.push_back({index, index / 5.0, 2 - 0.5 * index, found > 0 && index > 0});
  }
  return record;
}

void WriteOddReport(const std::filesystem::path& run) {
  for (int place = 0; place < 8 * 10; ++place) {
    SaveRecord(run, OddTrial(place / 10, place % 10));
  }
  Clip clip{.experiment = kOddExperiment,
            .detector = kOddDetector,
            .sequence = "up-c00-t000",
            .kind = "Miss"};
  for (int index = 0; index < 2; ++index) {
    const std::string name = FrameFileName(index);
    WriteImage(run / kClipFolder / name, cv::Mat1b(48, 64, static_cast<uchar>(99 * index)));
    clip.frames.push_back({index, "", {{"colour", name}, {"depth", name}, {"missed", name}}});
  }
  SaveClips(run, {clip});
  WriteReports(run, LoadRecords(run));
}

// What the probe saw at each width. Frames set the widths, as a window cannot be that narrow.
Json Probe(const std::filesystem::path& chromium, const TemporaryFolder& run) {
  std::string page = ReadFile(run / "report.html");
  page.insert(
      page.find("<style>"),
      "<script>" + ReadFile(STEPBENCH_SOURCE_DIR "/tests/reports/browser_probe.js") + "</script>");
  WriteFile(run / "probed.html", page);
  WriteFile(run / "frames.html", R"html(<body><script>
    const seen = [];
    const text = () => JSON.stringify(seen).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
    onmessage = ({data}) => {
      if (seen.push(data) === 2) document.body.textContent = `\nSEEN ${text()}\n`;
    };
    </script><iframe src="probed.html" width="360"></iframe>
    <iframe src="probed.html" width="1400"></iframe>)html");
  Subprocess browser({.command = {chromium, "--headless", "--no-sandbox", "--disable-gpu",
                                  "--disable-background-networking", "--disable-component-update",
                                  "--disable-sync", "--no-first-run", "--virtual-time-budget=5000",
                                  "--dump-dom", "--user-data-dir=" + (run / "profile").string(),
                                  "file://" + (run / "frames.html").string()},
                      .environment = {"TMPDIR=" + run.path().string()}});
  const Deadline deadline(120);
  std::string line;
  while (!line.starts_with("SEEN ")) {
    line = browser.ReadLine(deadline);
  }
  return Json::parse(line.substr(line.find(' ')));
}

TEST(Browser, ReportWorksNarrowAndWide) {
  const auto chromium = FindProgram("chromium");
  if (!chromium) {
    GTEST_SKIP() << "chromium is absent; scripts/setup browser installs it.";
  }
  const TemporaryFolder run;
  WriteOddReport(run.path());

  const Json expected = {
      {"errors", Json::array()},
      {"overflows", false},
      {"markup_from_names", 0},
      {"heading", kOddExperiment},
      {"failure", "it broke\n<i>line 2</i>"},
      {"charts",
       {"Minimum height", "Detection rate", "Recall", "Precision", "Detection against distance",
        "Precision against recall", "Detection rate map"}},
      {"all_charts_saved", true},
      {"slider_changes_picture", true},
      {"toggle_hides_layer", true},
      {"command_end", R"( up-c00-t000 --detector '=it'\''s "<i>mine</i>",_with_a_name_too_long_for)"
                      R"(_any_narrow_screen_to_hold' -o replay)"}};
  for (const Json& seen : Probe(*chromium, run)) {
    EXPECT_EQ(seen.dump(1), expected.dump(1));
  }
}

}  // namespace
}  // namespace stepbench
