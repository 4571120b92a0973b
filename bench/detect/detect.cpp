#include <atomic>

#include "bench/catalogue.h"
#include "bench/detect/findings.h"
#include "bench/detect/searched_region.h"
#include "bench/fit/motion_fit.h"
#include "bench/hosts/prediction_files.h"
#include "bench/output/output_folder.h"
#include "bench/play/saver.h"
#include "bench/progress.h"
#include "bench/recording/one_frame.h"
#include "bench/recording/playback.h"
#include "core/io/recording/sequence_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// One call of `Detect`, in whichever of its three forms.
class Detecting {
 public:
  Detecting(const DetectOptions& options, bool of_dataset, Observer& observer)
      : options_(options), declared_(options.overrides), observer_(observer) {
    if (!of_dataset) {
      zone_.Declare(declared_.Section("score"));
    }
    pools_ = ConfigureDetectors(declared_, FullCatalogue().detectors);
    declared_.RefuseUnknownKeys();
    if (pools_.size() != 1) {
      declared_.Refuse("detectors", "`detect` takes one detector. Run it once for each.");
    }
    info_ = pool().Info();
  }

  DetectResult InDataset();
  DetectResult InRecording();
  DetectResult InOneFrame();

 private:
  [[nodiscard]] DetectorPool& pool() const { return *pools_.front(); }

  void StartFolder(Results results) {
    const RecordingOptions& given = options_.recording;
    Reads reads{{"", options_.overrides},
                {options_.depth, options_.rgb, given.camera, given.depth_camera, given.odometry,
                 given.camera_poses}};
    if (!options_.frames.empty()) {
      reads.results = {options_.frames};
    }
    folder_ = std::make_shared<OutputFolder>(OutputOf(options_.output, reads), std::move(results));
    folder_->Start();
  }

  [[nodiscard]] std::string_view StagePlace(
      std::string_view pattern = "stages/{stage}/{name}.png") const {
    return options_.stages ? pattern : "";
  }

  const DetectOptions& options_;
  const fs::path& path_ = options_.output.path;
  Options declared_;
  Observer& observer_;
  Zone zone_;
  DetectorPools pools_;
  DetectorInfo info_;
  std::shared_ptr<OutputFolder> folder_;
};

class ProgressSink final : public Sink, Progress {
 public:
  using Progress::Progress;
  void Take(const Answer& /*answer*/) override { Advance(); }
};

// One frame is too few to time, so the detector may use every core.
class UntimedSaver final : public Saver {
 public:
  using Saver::Saver;
  void AskToWatch(int index, Watch& watch) override {
    Saver::AskToWatch(index, watch);
    watch.timed = false;
  }
};

DetectResult Detecting::InDataset() {
  const std::vector<fs::path> sequences = ListSequences(options_.frames);
  std::set<fs::path> names;
  std::ranges::transform(sequences, std::inserter(names, names.end()), &fs::path::filename);
  StartFolder(ResultsInFolders(Layout::kPredictions, names));
  WritePredictionsInfo(path_, {pool().name(), info_, pool().TimedAlone()});

  std::vector<std::string> failures(sequences.size());
  std::atomic<int> left_out = 0;
  Progress progress(observer_, "Sequences", sequences.size());
  ParallelFor(static_cast<int>(sequences.size()), [&](int i) {
    SequenceReader sequence(sequences[i]);
    const fs::path folder = path_ / sequences[i].filename();
    const auto name_of = [&](int index) {
      return fs::path(FrameFileName(sequence.Number(index))).stem();
    };
    Saver saver({folder, name_of, "{name}.png", "", StagePlace()});
    Play(sequence, pools_, {&saver});
    WritePredictionDetails(folder, sequence.Fingerprint(), saver.findings);
    failures[i] = saver.FirstFailure();
    left_out += sequence.LeftOutCount();
    progress.Advance();
  });
  pool().RefuseMasksOfZeroAndOne();
  FinishFolder(folder_, observer_);

  std::erase(failures, "");
  DetectResult result;
  if (!failures.empty()) {
    result.failure = fmt::format("{} failed on some frames: {}", pool().name(), failures.front());
  }
  if (left_out > 0) {
    result.notes.push_back(
        fmt::format("Left out {} frames that are not in every list.", left_out.load()));
  }
  result.notes.push_back(
      fmt::format("Wrote predictions for {} sequences to {}", sequences.size(), path_.string()));
  return result;
}

DetectResult Detecting::InRecording() {
  Recording recording(options_.frames, options_.recording);
  // A command need not say that it is stateless, so it may well do without odometry.
  const bool odometry = !info_.stateless && info_.inputs.colour && !pool().IsCommand();
  Playback playback(recording, options_.recording,
                    {pool().name(), info_.inputs, !info_.stateless, odometry}, zone_);
  if (info_.own_region != nullptr && !declared_.Given("score.region")) {
    playback.SetRegion(info_.own_region(playback.calibration()));
  }
  std::vector<std::string> notes = playback.notes();
  if (!info_.stateless && info_.inputs.colour && playback.HasPoses()) {
    notes.push_back(CheckFloorMotion(playback));
    std::erase(notes, "");
  }
  NoteRegion(playback.zone(), "searched", notes);
  std::ranges::for_each(notes, std::bind_front(&Observer::Understood, &observer_));

  std::set<std::string> names;
  std::ranges::transform(recording.frames(), std::inserter(names, names.end()),
                         &RecordedFrame::name);
  StartFolder({Layout::kFindings, [names](const fs::path& name) {
                 return !name.has_parent_path() || names.contains(name.stem());
               }});
  WritePredictionsInfo(path_, {pool().name(), info_, /*timed_alone=*/true});
  SaveSearchedRegion(path_, playback.zone());

  const auto name_of = [&](int index) {
    return recording.frames()[playback.indices()[index]].name;
  };
  Saver saver({path_, name_of, "masks/{name}.png", "overlays/{name}.jpg", StagePlace()});
  ProgressSink progress(observer_, "Frames", playback.FrameCount());
  Play(playback, pools_, {&saver, &progress});
  pool().RefuseMasksOfZeroAndOne();

  std::vector<FrameFinding> of_every_frame(
      recording.frames().size(),
      {.prediction = {.failure = "`detect` left the frame out, for want of depth or a pose"}});
  for (FrameFinding& finding : saver.findings) {
    finding.index = playback.indices()[finding.index];
    finding.time_s = playback.Time(finding.index);
    if (!playback.HasPose(finding.index) || finding.prediction.bad_input) {
      finding.odom_from_base.reset();
    }
    of_every_frame[finding.index] = finding;
  }
  notes.insert(notes.begin(), FindingsSentence(saver.findings, recording.frames().size()));
  DetectResult result{notes, saver.findings, path_ / "report.html",
                      saver.FirstFailure().empty() ? "" : notes.front()};
  WritePredictionDetails(path_, recording.Fingerprint(), of_every_frame);
  WriteFile(path_ / "frames.csv", FindingsCsv(saver.findings));
  WriteFile(result.report, FindingsHtml(fmt::format("{} on {}", pool().name(), recording.Name()),
                                        result.notes, saver.findings));
  FinishFolder(folder_, observer_);
  return result;
}

DetectResult Detecting::InOneFrame() {
  // A command need not say that it is stateless, so it is given a sequence of one frame.
  if (!info_.stateless && !pool().IsCommand()) {
    throw InputError(
        "{} needs a sequence of frames with odometry. Give it a recording, or choose a "
        "depth detector, with one image rather than a folder in any mask_path.",
        pool().name());
  }
  if (info_.inputs.colour && options_.rgb.empty()) {
    throw InputError("with these options, {} needs a colour image too. Give it as --rgb FILE.",
                     pool().name());
  }
  OneFrame frame(options_.depth, options_.rgb, options_.recording, zone_);
  if (info_.inputs.colour && !info_.inputs.depth && !pool().IsCommand()) {
    frame.CalibrateByColour();
  }
  std::map<fs::path, cv::Mat> pictures;  // Held back, so that a failure leaves no folder.
  UntimedSaver saver(
      {path_, [](int) { return ""; }, "mask.png", "overlay.png", StagePlace("stages/{stage}.png"),
       [&](const fs::path& file, const cv::Mat& picture) { pictures[file] = picture.clone(); }});
  Play(frame, pools_, {&saver});
  const FrameFinding& finding = saver.findings.front();
  if (finding.prediction.bad_input) {
    throw InputError("{}", finding.prediction.failure);
  }
  if (!finding.prediction.failure.empty()) {
    return {.failure = fmt::format("{} failed: {}", pool().name(), finding.prediction.failure)};
  }
  pool().RefuseMasksOfZeroAndOne();
  StartFolder({Layout::kOneFrame, [stages = options_.stages](const fs::path& name) {
                 return stages || !name.has_parent_path();
               }});
  for (const auto& [file, picture] : pictures) {
    WriteImage(file, picture);
  }
  WritePrediction(path_ / "detection.json", finding.prediction);
  FinishFolder(folder_, observer_);

  DetectResult result{{frame.note()}, saver.findings};
  std::erase(result.notes, "");
  for (const Step& step : finding.prediction.detection.steps) {
    result.notes.push_back(fmt::format("A step of {:+.1f} cm", 100 * step.height_m));
  }
  result.notes.push_back(
      fmt::format("Marked {} pixels: {}", finding.marked_px, (path_ / "overlay.png").string()));
  return result;
}

}  // namespace

DetectResult Detect(const DetectOptions& options, Observer& observer) {
  if (options.frames.empty() && options.depth.empty()) {
    throw InputError("`detect` needs a DATASET or a recording, or one frame as --depth FILE.");
  }
  if (options.frames.empty()) {
    return Detecting(options, /*of_dataset=*/false, observer).InOneFrame();
  }
  RefuseUnfinishedInput(options.frames);
  const bool of_dataset = IsDataset(options.frames, options.recording != RecordingOptions());
  Detecting detecting(options, of_dataset, observer);
  return of_dataset ? detecting.InDataset() : detecting.InRecording();
}

}  // namespace stepbench
