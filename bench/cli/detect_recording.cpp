#include <algorithm>
#include <utility>

#include "bench/cli/output.h"
#include "bench/cli/real_data.h"
#include "bench/overlay.h"
#include "bench/prediction_files.h"
#include "bench/recording/findings.h"
#include "bench/recording/playback.h"
#include "bench/recording/searched_region.h"
#include "core/files.h"
#include "core/image_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

FrameNeeds NeedsOfDetector(DetectorPool& pool) {
  const DetectorInfo info = pool.Info();
  // A command need not say that it is stateless, so it may well do without odometry.
  return {.detector = pool.name(),
          .images = info.inputs,
          .stateful = !info.stateless,
          .odometry = !info.stateless && info.inputs.colour && !pool.IsCommand()};
}

// Saves the frame's mask and overlay. An image that cannot be read fails its own frame only.
FrameFinding ExamineFrame(Playback& playback, int index, const std::string& name,
                          Predictor& predictor, const Arguments& arguments) {
  FrameFinding finding{.index = index, .name = name, .time_s = playback.Time(index)};
  Frame frame;
  try {
    frame = playback.Read(index);
  } catch (const InputError& error) {
    finding.prediction.failure = error.what();
    return finding;
  }
  if (playback.HasPose(index)) {
    finding.odom_from_base = frame.odom_from_base;
  }
  const fs::path& folder = arguments.output;
  if (arguments.stages) {
    predictor.stages = [=](std::string_view stage, const cv::Mat& picture) {
      WriteImage(folder / "stages" / stage / (name + ".png"), picture);
    };
  }
  finding.prediction = predictor.Predict(frame, index);
  const cv::Mat1b score = std::exchange(finding.prediction.detection.score, {});
  if (finding.prediction.failure.empty()) {
    finding.marked_px = cv::countNonZero(score >= kPositiveScore);
    const cv::Mat3b picture = frame.colour ? frame.colour->bgr : DepthPicture(frame.depth.value());
    WriteImage(folder / "masks" / (name + ".png"), score);
    WriteImage(folder / "overlays" / (name + ".jpg"), DrawPositives(picture, score));
  }
  return finding;
}

bool HasFailed(const FrameFinding& finding) { return !finding.prediction.failure.empty(); }

std::string OutcomeSentence(const Recording& recording, const std::vector<FrameFinding>& findings) {
  std::string text = fmt::format(
      "Examined {} of {} frames, and marked something in {}.", findings.size(),
      recording.frames().size(),
      std::ranges::count_if(findings, [](const FrameFinding& f) { return f.marked_px > 0; }));
  if (const auto failed = std::ranges::find_if(findings, HasFailed); failed != findings.end()) {
    text += fmt::format(" {} failed, the first being {}: {}",
                        std::ranges::count_if(findings, HasFailed), failed->name,
                        failed->prediction.failure);
  }
  return text;
}

void SaveFindings(const fs::path& folder, const Recording& recording, const std::string& detector,
                  const std::vector<std::string>& notes,
                  const std::vector<FrameFinding>& findings) {
  std::vector<Prediction> details(
      recording.frames().size(),
      {.failure = "`detect` left the frame out, for want of depth or a pose"});
  for (const FrameFinding& finding : findings) {
    details[finding.index] = finding.prediction;
  }
  WritePredictionDetails(folder, recording.Fingerprint(), details);
  WriteFile(folder / "frames.csv", FindingsCsv(findings));
  WriteFile(folder / "report.html",
            FindingsHtml(fmt::format("{} on {}", detector, recording.Name()), notes, findings));
}

}  // namespace

ExitStatus DetectInRecording(const Arguments& arguments, const Console& console) {
  Options options(arguments.Overrides());
  Zone zone;
  zone.Declare(options.Section("score"));
  const auto pool = TheOneDetector(options);
  Recording recording(arguments.dataset, arguments.recording);
  Playback playback(recording, arguments.recording, NeedsOfDetector(*pool), zone);
  std::vector<std::string> notes = playback.notes();
  if (const auto own_region = pool->Info().own_region;
      own_region && !options.Given("score.region")) {
    zone.region = own_region(playback.calibration());
  }
  if (const std::optional<std::string> note = RegionNote(zone, "searched")) {
    notes.push_back(*note);
  }
  for (const std::string& note : notes) {
    console.out << note << '\n';
  }
  const std::unique_ptr<Predictor> predictor = pool->Borrow();
  predictor->Start(playback.calibration(), zone);
  StartFindingsFolder(arguments, recording);
  WritePredictionsInfo(arguments.output, {pool->name(), predictor->info, /*timed_alone=*/true});
  SaveSearchedRegion(arguments.output, zone);

  std::vector<FrameFinding> findings;
  {
    Progress progress(console, "Frames", playback.indices().size());
    for (const int index : playback.indices()) {
      findings.push_back(
          ExamineFrame(playback, index, recording.frames()[index].name, *predictor, arguments));
      progress.Advance();
    }
  }
  pool->RefuseMasksOfZeroAndOne();
  notes.insert(notes.begin(), OutcomeSentence(recording, findings));
  SaveFindings(arguments.output, recording, pool->name(), notes, findings);
  const bool failed = std::ranges::any_of(findings, HasFailed);
  (failed ? console.err : console.out) << notes.front() << '\n';
  console.out << "Report: " << fs::absolute(arguments.output / "report.html").string() << '\n';
  return failed ? kIncomplete : kFine;
}

}  // namespace stepbench
