#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/progress.h"
#include "core/recording/recording_options.h"
#include "core/settings.h"

namespace stepbench {

enum ExitStatus : std::uint8_t { kFine = 0, kRegression = 1, kBadInput = 2, kIncomplete = 3 };

class OutputFolder;

// Everything that a command line can say. Each command takes a part.
struct Arguments {
  std::string suite;
  std::filesystem::path dataset;
  std::filesystem::path predictions;
  std::filesystem::path run;
  std::filesystem::path output;
  bool force = false;
  int threads = 0;
  // Filled once the output folder is this command's, which it stays until the command ends.
  std::shared_ptr<std::shared_ptr<OutputFolder>> output_folder =
      std::make_shared<std::shared_ptr<OutputFolder>>();

  // Spreading a run.
  std::string shard = "0/1";
  std::vector<std::filesystem::path> shards;  // To merge.
  int slurm = 0;
  std::vector<std::string> sbatch;

  std::vector<std::string> assignments;
  std::vector<std::string> detectors;
  std::optional<std::string> seed;
  std::optional<std::string> trials;

  std::string time_against;
  bool stages = false;

  // The gate.
  std::filesystem::path base;
  std::filesystem::path markdown;
  std::filesystem::path junit;
  std::filesystem::path html;

  std::string sequence;              // Its name, for a replay.
  std::optional<std::string> width;  // Of the interval that `min-height` is to reach.

  // One real frame, or a recording.
  std::filesystem::path depth;
  std::filesystem::path rgb;
  RecordingOptions recording;
  LabelOptions labels;

  std::optional<std::string> task;
  std::string recipe = "variant-5";
  int budget = 100;
  std::vector<std::string> keys;
  std::string topic;
  bool normals = false;
  bool flow = false;
  bool cloud = false;
  int count = 24;
  std::string show = "colour";

  // What --set, --detector, --seed and --trials say.
  [[nodiscard]] Settings Overrides() const;
};

ExitStatus RunCommand(const Arguments& arguments, const Console& console);
ExitStatus MergeCommand(const Arguments& arguments, const Console& console);
ExitStatus MinHeightCommand(const Arguments& arguments, const Console& console);
ExitStatus BaselineCommand(const Arguments& arguments, const Console& console);
ExitStatus CompareCommand(const Arguments& arguments, const Console& console);
ExitStatus ReplayCommand(const Arguments& arguments, const Console& console);
ExitStatus ScoreCommand(const Arguments& arguments, const Console& console);
ExitStatus ReportCommand(const Arguments& arguments, const Console& console);
ExitStatus GenerateCommand(const Arguments& arguments, const Console& console);
ExitStatus DetectCommand(const Arguments& arguments, const Console& console);
ExitStatus PreviewCommand(const Arguments& arguments, const Console& console);
ExitStatus TrainCommand(const Arguments& arguments, const Console& console);
ExitStatus TuneCommand(const Arguments& arguments, const Console& console);
ExitStatus ListCommand(const Arguments& arguments, const Console& console);

}  // namespace stepbench
