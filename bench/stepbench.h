#pragma once

// Each command as a library call; docs/commands.md says what they do. None prints. Bad input throws
// InputError, and work that cannot be finished throws another std::exception. They use every core,
// unless they are called inside `WithThreads`.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/observer.h"
#include "bench/prediction.h"
#include "core/config/settings.h"
#include "core/io/recording/recording_options.h"
#include "reports/analysis/summary.h"
#include "reports/gate/verdict.h"
#include "reports/records/extra_table.h"

namespace stepbench {

// A suite or a recipe: a TOML file or a built-in name, and the keys that override it.
struct SettingsChoice {
  std::string name;
  Settings overrides;
};

struct Destination {
  std::filesystem::path path;
  bool force = false;  // Replace earlier results there.
};

struct RunResult {
  std::filesystem::path folder;
  std::vector<std::string> notes;
  bool failed_frames = false;
  std::optional<Summary> summary;  // None for a shard, whose figures could pass for the whole's.
  std::vector<ExtraTable> tables;
  std::optional<Verdict> times;  // If the detectors were timed in turns.
};

struct RunOptions {
  SettingsChoice suite;
  Destination output;
  std::string time_against;  // NAME, or NAME=KIND to add it to the overriding detectors.
  std::string shard = "0/1";
  int slurm_jobs = 0;  // If above 0, this program is run again as that many jobs.
  std::vector<std::string> sbatch;
  int threads_per_job = 0;  // 0 is all that Slurm gives it.
};
RunResult Run(const RunOptions& options, Observer& observer = Observer::None());

RunResult SearchMinHeight(SettingsChoice suite, const Destination& output,
                          Observer& observer = Observer::None());

RunResult SearchSafeSpeed(const SettingsChoice& suite, const Destination& output,
                          Observer& observer = Observer::None());

RunResult Merge(const std::vector<std::filesystem::path>& shards, const Destination& output,
                Observer& observer = Observer::None());

// Makes a run's report again from its records.
RunResult Report(const std::filesystem::path& run);

struct GenerateOptions {
  SettingsChoice suite;
  Destination output;
  std::string shard = "0/1";
  bool normals = false;  // These three are for other tools.
  bool flow = false;
  bool cloud = false;
};
// Returns the number of sequences.
int Generate(const GenerateOptions& options, Observer& observer = Observer::None());

struct DetectOptions {
  std::filesystem::path frames;  // A dataset or a recording; or else one frame, as the next two.
  std::filesystem::path depth;
  std::filesystem::path rgb;
  RecordingOptions recording;
  Settings overrides;  // `detectors`, which must name one; its options; and [score].
  Destination output;
  bool stages = false;
};
struct DetectResult {
  std::vector<std::string> notes;      // What was read, and what came of it.
  std::vector<FrameFinding> findings;  // But for a dataset.
  std::filesystem::path report;        // For a recording.
  std::string failure;                 // The first, if the detector failed on any frame.
};
DetectResult Detect(const DetectOptions& options, Observer& observer = Observer::None());

struct ScoreOptions {
  std::filesystem::path frames;  // A dataset, or a recording with labels.
  std::filesystem::path predictions;
  std::optional<std::string> task;  // If the predictions do not say.
  RecordingOptions recording;
  LabelOptions labels;
  Settings overrides;
  Destination output;
};
RunResult Score(const ScoreOptions& options, Observer& observer = Observer::None());

struct FitOptions {
  std::filesystem::path frames;  // A recording of a plain floor.
  RecordingOptions recording;
  Settings overrides;  // rig.depth, if the kind of sensor is known; and score.range_m.
  Destination output;
};
struct FitResult {
  Settings rig;
  std::vector<std::string> found;  // In sentences.
  std::vector<std::string> undetermined;
  std::filesystem::path picture;
};
FitResult Fit(const FitOptions& options);

struct ValidateOptions {
  std::filesystem::path frames;
  RecordingOptions recording;
  std::string rig;  // A suite. Without one, the rig is fitted to the first half of the frames.
  Settings overrides;
  Destination output;
};
RunResult Validate(const ValidateOptions& options, Observer& observer = Observer::None());

struct ReplayOptions {
  std::filesystem::path run;
  std::string sequence;
  Settings overrides;  // `detectors` picks one of the run's, or names another.
  Destination output;
};
struct ReplayResult {
  std::string title;
  std::vector<FrameRecord> frames;  // The scored ones.
  std::optional<Stop> stop;
  bool failed_frames = false;
};
ReplayResult Replay(const ReplayOptions& options, Observer& observer = Observer::None());

void MakeBaseline(const std::filesystem::path& run, const Destination& output);

struct CompareOptions {
  std::filesystem::path base;  // Each is a run or a baseline.
  std::filesystem::path next;
  Settings overrides;  // Of [gate].
  // Where the verdict is written, in each form that is wanted.
  std::filesystem::path markdown;
  std::filesystem::path junit;
  std::filesystem::path html;
  bool force = false;
};
Verdict Compare(const CompareOptions& options);

struct PreviewOptions {
  SettingsChoice suite;
  Destination output;
  int count = 24;
  std::string show = "colour";  // Or "depth", "truth" or "infrared".
};
// Returns the number of frames on the sheet.
int Preview(const PreviewOptions& options, Observer& observer = Observer::None());

struct TrainResult {
  std::string report;
  std::vector<std::string> settings;  // As KEY=VALUE: what makes patch-cnn use the weights.
};
TrainResult Train(const SettingsChoice& recipe, const Destination& output,
                  Observer& observer = Observer::None());

struct TuneOptions {
  SettingsChoice suite;
  Destination output;
  int budget = 100;
  std::vector<std::string> only;  // Options or groups of them. None means all.
};
struct Candidate {
  Settings settings;  // Only the tuned keys.
  double merit = 0;
};
struct TuneResult {
  Candidate start;
  Candidate best;
};
TuneResult Tune(const TuneOptions& options, Observer& observer = Observer::None());

}  // namespace stepbench
