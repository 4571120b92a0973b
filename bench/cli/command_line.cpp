#include "bench/cli/command_line.h"

#include <algorithm>

#include <CLI/CLI.hpp>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/version.h"

namespace stepbench {
namespace {

using Command = ExitStatus (*)(const Arguments&, const Console&);

class Grammar {
 public:
  Grammar() {
    app.set_version_flag("--version", fmt::format("stepbench {}", ProgramVersion()));
    app.require_subcommand(0, 1);
    app.footer(
        "Start with: stepbench run quick -o runs/quick\n"
        "Exit status: 0 fine, 1 regression, 2 bad input, 3 incomplete or not comparable.");

    CLI::App& run = Add("run", "Simulate, detect, score and report", RunCommand);
    AddSuite(run);
    AddDetectors(run);
    AddOutput(run, "Folder for the records and the report");
    run.add_option("--time-against", arguments.time_against,
                   "Time the others fairly against this detector, in turns on one thread")
        ->type_name("NAME");
    AddCluster(run);

    CLI::App& min_height =
        Add("min-height", "Find the lowest step that is detected, in few trials", MinHeightCommand);
    AddSuite(min_height);
    AddDetectors(min_height);
    min_height.add_option("--width", arguments.width, "Short for --set min_height.width_m=M")
        ->type_name("M");
    AddOutput(min_height, "Folder for the records and the report");

    AddGate();

    CLI::App& generate = Add("generate", "Write a suite's frames and truth", GenerateCommand);
    AddSuite(generate);
    AddOutput(generate, "Folder for the dataset");
    generate.add_flag("--normals", arguments.normals, "Also write true surface normals");
    generate.add_flag("--flow", arguments.flow, "Also write true optical flow");
    generate.add_flag("--cloud", arguments.cloud, "Also write a PLY cloud of each sequence");
    AddShard(generate);

    AddDetect();
    AddScore();

    CLI::App& report = Add("report", "Make a run's report again from its records", ReportCommand);
    report.add_option("RUN", arguments.run, "What `run` or `score` wrote")->required();

    CLI::App& preview = Add("preview", "Draw a contact sheet of a suite's frames", PreviewCommand);
    AddSuite(preview);
    preview.add_option("--count", arguments.count, "Frames on the sheet (24)")
        ->check(CLI::Range(1, 400));
    preview.add_option("--show", arguments.show, "What to draw (colour)")
        ->check(CLI::IsMember({"colour", "depth", "truth"}));
    AddOutput(preview, "A .png or .jpg file");

    CLI::App& train = Add("train", "Train a network on simulated frames", TrainCommand);
    train.add_option("RECIPE", arguments.recipe, "A file or a built-in name (variant-5)");
    AddSet(train);
    train.add_option("--seed", arguments.seed, "Short for --set seed=N");
    AddOutput(train, "File for the weights");

    CLI::App& tune =
        Add("tune", "Search a detector's options, on scenes kept for that", TuneCommand);
    AddSuite(tune);
    AddDetectors(tune);
    tune.add_option("--budget", arguments.budget, "Candidates to try (100)")
        ->check(CLI::Range(5, 2000));
    tune.add_option("--only", arguments.keys, "Tune this option or group alone; may be repeated")
        ->type_name("KEY")
        ->allow_extra_args(false);
    AddOutput(tune, "TOML file for the best options");

    CLI::App& list = Add("list", "Show what is built in, and every key", ListCommand);
    list.add_option("TOPIC", arguments.topic,
                    "suites, detectors, scenes, rigs, sensors, recipes or keys");
    AddSet(list);
  }

  CLI::App app{"A simulator and benchmark for step and obstacle detectors.", "stepbench"};
  Arguments arguments;
  Command chosen = nullptr;

 private:
  CLI::App& Add(const std::string& name, const std::string& summary, Command command) {
    CLI::App& sub = *app.add_subcommand(name, summary);
    sub.callback([this, command] { chosen = command; });
    return sub;
  }

  void AddSet(CLI::App& sub) {
    sub.add_option("--set", arguments.assignments, "Override a key; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }

  void AddSuite(CLI::App& sub) {
    sub.add_option("SUITE", arguments.suite, "A TOML file or a built-in name")->required();
    AddSet(sub);
    sub.add_option("--seed", arguments.seed, "Short for --set seed=N")->type_name("N");
    sub.add_option("--trials", arguments.trials, "Short for --set trials=N")->type_name("N");
  }

  CLI::Option& AddDetectors(CLI::App& sub) {
    return *sub.add_option("--detector", arguments.detectors,
                           "Run this, in place of a suite's list")
                ->type_name("NAME")
                ->allow_extra_args(false);
  }

  void AddOutput(CLI::App& sub, const std::string& help) {
    sub.add_option("-o,--output", arguments.output, help)->required()->type_name("PATH");
    sub.add_flag("--force", arguments.force, "Replace earlier results there");
    sub.add_option("--threads", arguments.threads, "How many to use (one for each core)")
        ->check(CLI::Range(1, 1024));
  }

  CLI::Option* AddShard(CLI::App& sub) {
    return sub.add_option("--shard", arguments.shard, "Do part I of N, counted from 0")
        ->type_name("I/N");
  }

  void AddCluster(CLI::App& run) {
    CLI::Option* shard = AddShard(run);
    CLI::Option* slurm =
        run.add_option("--slurm", arguments.slurm, "Run as N Slurm jobs, wait, and merge them")
            ->type_name("N")
            ->check(CLI::Range(1, 10000))
            ->excludes(shard);
    run.add_option("--sbatch", arguments.sbatch, "As in --sbatch=--time=30; may be repeated")
        ->type_name("OPTION")
        ->allow_extra_args(false)
        ->needs(slurm);

    CLI::App& merge = Add("merge", "Join the shards of a run, and report", MergeCommand);
    merge.add_option("RUN", arguments.shards, "What each `run --shard` wrote")->required();
    AddOutput(merge, "Folder for the records and the report");
  }

  void AddGate() {
    CLI::App& baseline =
        Add("baseline", "Make a compact copy of a run, fit to commit", BaselineCommand);
    baseline.add_option("RUN", arguments.run, "What `run` or `score` wrote")->required();
    AddOutput(baseline, "File for the baseline");

    CLI::App& compare = Add("compare", "Fail if NEW is worse than BASE", CompareCommand);
    compare.add_option("BASE", arguments.base, "A run or a baseline")->required();
    compare.add_option("NEW", arguments.run, "A run or a baseline")->required();
    AddSet(compare);
    compare.add_option("--markdown", arguments.markdown, "Write a summary for a pull request")
        ->type_name("FILE");
    compare.add_option("--junit", arguments.junit, "Write JUnit XML")->type_name("FILE");
    compare.add_option("--html", arguments.html, "Write a page with the frames that got worse")
        ->type_name("FILE");
    compare.add_option("-o,--output", arguments.output, "Folder for all three")->type_name("PATH");
    compare.add_flag("--force", arguments.force, "Replace earlier results there");

    CLI::App& replay =
        Add("replay", "Play one sequence of a run again, and draw every stage", ReplayCommand);
    replay.add_option("RUN", arguments.run, "What `run` or `min-height` wrote")->required();
    replay.add_option("SEQUENCE", arguments.sequence, "Its name, as reports give it")->required();
    AddDetectors(replay);
    AddSet(replay);
    AddOutput(replay, "Folder for the pictures");
  }

  void AddDetect() {
    CLI::App& detect =
        Add("detect", "Run a detector on a dataset, a recording or one frame", DetectCommand);
    CLI::Option* dataset = detect.add_option(
        "DATASET", arguments.dataset,
        "What `generate` wrote, a TUM RGB-D folder, a folder of images or a video");
    AddDetectors(detect).required();
    AddSet(detect);
    AddOutput(detect, "Folder for the predictions");
    detect.add_flag("--stages", arguments.stages, "Also save pictures of the detector's stages");

    detect.option_defaults()->group("One frame");
    detect.add_option("--depth", arguments.depth, "A depth image, or a .npy array")
        ->excludes(dataset);
    detect.add_option("--rgb", arguments.rgb, "A colour image of the same view, to draw on")
        ->excludes(dataset);

    RecordingOptions& recording = arguments.recording;
    detect.option_defaults()->group("One frame or a recording");
    detect.add_option("--camera", recording.camera, "A calibration file, or fx,fy,cx,cy");
    detect.add_flag("--rectified", recording.rectified,
                    "The images are rectified, so the calibration's P describes them");
    detect.add_option("--depth-scale", recording.depth_scale, "Depth units a metre: 1000 for mm");
    detect.add_option("--mount", recording.mount, "HEIGHT_M,PITCH_DOWN_DEG (found from the floor)")
        ->delimiter(',')
        ->expected(2);

    AddFrameTimes(detect);
    detect.add_option("--depth-camera", recording.depth_camera, "If depth has its own lens")
        ->needs(dataset);
    CLI::Option* odometry =
        detect.add_option("--odometry", recording.odometry, "The robot's poses: CSV or TUM rows");
    odometry->needs(dataset);
    detect.add_option("--camera-poses", recording.camera_poses, "The camera's, in optical axes")
        ->needs(dataset)
        ->excludes(odometry);
    detect
        .add_option("--time-offset", recording.time_offset_s,
                    "Seconds to add to a frame's time to get the poses' time (0)")
        ->needs(dataset);
  }

  void AddScore() {
    CLI::App& score = Add("score", "Score saved predictions, and report", ScoreCommand);
    score.add_option("DATASET", arguments.dataset, "What `generate` wrote, or a recording")
        ->required();
    score
        .add_option("PREDICTIONS", arguments.predictions, "What `detect` wrote, or your own masks")
        ->required();
    score.add_option("--task", arguments.task,
                     "step-edge or obstacle, if the predictions do not say");
    AddOutput(score, "Folder for the records and the report");

    AddFrameTimes(score);
    LabelOptions& labels = arguments.labels;
    score.add_option("--labels", labels.folder, "Folder of label masks (the recording's labels/)");
    score.add_option("--label-value", labels.hazard, "Values that mark the hazard (1 or 255)")
        ->delimiter(',')
        ->allow_extra_args(false);
    score.add_option("--ignore-value", labels.ignored, "Values that are not scored")
        ->delimiter(',')
        ->allow_extra_args(false);
    AddSet(score);
  }

  // Starts the group of a recording's options.
  void AddFrameTimes(CLI::App& sub) {
    sub.option_defaults()->group("A recording");
    sub.add_option("--rate", arguments.recording.rate_hz, "Frames a second, if they have no times")
        ->check(CLI::Range(0.001, 10000.0));
    sub.add_option("--max-time-difference", arguments.recording.max_time_difference_s,
                   "Seconds by which colour and depth may differ (0.02)")
        ->check(CLI::Range(0.0, 1.0));
  }
};

}  // namespace

Settings Arguments::Overrides() const {
  Settings settings = Settings::FromArguments(assignments);
  for (const auto& [option, key, text] :
       {std::tuple("--seed", "seed", seed), std::tuple("--trials", "trials", trials),
        std::tuple("--width", "min_height.width_m", width)}) {
    if (text) {
      const Value value = Settings::FromArguments({"n=" + *text}).all().front().value;
      settings.Set({key, value, option});
    }
  }
  if (!detectors.empty()) {
    Value::List names;
    for (const std::string& name : detectors) {
      names.push_back({name});
    }
    settings.Set({"detectors", {names}, "--detector"});
  }
  return settings;
}

int RunCommandLine(std::vector<std::string> arguments, const Console& console) {
  Grammar grammar;
  try {
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    grammar.app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return grammar.app.exit(error, console.out, console.err) == 0 ? kFine : kBadInput;
  }
  if (grammar.chosen == nullptr) {
    console.err << grammar.app.help();
    return kBadInput;
  }

  ExitStatus status = kFine;
  try {
    RefuseUnfinishedInputs(grammar.arguments);
    WithThreads(grammar.arguments.threads,
                [&] { status = grammar.chosen(grammar.arguments, console); });
    FinishOutput(grammar.arguments, console);
  } catch (const std::exception& error) {
    console.err << "stepbench: " << error.what() << '\n';
    status = dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kIncomplete;
  }
  return status;
}

}  // namespace stepbench
