#include "bench/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/os/parallel.h"
#include "core/version.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// Each command fills the options of a library call, makes the call, and prints its result.
class Grammar {
 public:
  explicit Grammar(const Console& console) : terminal(console), out_(console.out) {
    app.set_version_flag("--version", fmt::format("stepbench {}", ProgramVersion()));
    app.require_subcommand(0, 1);
    app.footer(
        "Start with: stepbench run quick -o runs/quick\n"
        "Exit status: 0 fine, 1 regression, 2 bad input, 3 incomplete or not comparable.");
    AddRuns();
    AddGate();
    AddDatasets();
    AddDetect();
    AddScore();
    AddRealFloors();
    AddTools();
  }

  CLI::App app{"A simulator and benchmark for step and obstacle detectors.", "stepbench"};
  Terminal terminal;
  int threads = 0;
  std::function<ExitStatus()> chosen;

 private:
  CLI::App& Add(const std::string& name, const std::string& summary,
                const std::function<ExitStatus()>& command) {
    return *app.add_subcommand(name, summary)->callback([this, command] { chosen = command; });
  }

  // One that may be repeated, with one value each time.
  static CLI::Option* AddList(CLI::App& sub, const char* name, auto& values, const char* type,
                              const char* help) {
    return sub.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  }

  void AddSet(CLI::App& sub) {
    AddList(sub, "--set", assignments_, "KEY=VALUE", "Override a key; may be repeated");
  }

  void AddShortFor(CLI::App& sub, const std::string& option, const std::string& key,
                   const std::string& type) {
    const auto set = [=, this](const std::string& text) {
      shorthands_.Set({key, Settings::FromArguments({"n=" + text}).all().front().value, option});
    };
    sub.add_option_function<std::string>(option, set,
                                         fmt::format("Short for --set {}={}", key, type))
        ->type_name(type);
  }

  void AddSuite(CLI::App& sub) {
    sub.add_option("SUITE", name_, "A TOML file or a built-in name")->required();
    AddTrials(sub);
  }

  void AddTrials(CLI::App& sub) {
    AddSet(sub);
    AddShortFor(sub, "--seed", "seed", "N");
    AddShortFor(sub, "--trials", "trials", "N");
  }

  CLI::Option* AddDetectors(CLI::App& sub) {
    return AddList(sub, "--detector", detectors_, "NAME", "Run this, in place of a suite's list");
  }

  void AddOutput(CLI::App& sub, const std::string& help = "Folder for the records and the report") {
    sub.add_option("-o,--output", output_.path, help)->required()->type_name("PATH");
    sub.add_flag("--force", output_.force, "Replace earlier results there");
    sub.add_option("--threads", threads, "How many to use (one for each core)")
        ->check(CLI::Range(1, 1024));
  }

  static CLI::Option* AddShard(CLI::App& sub, std::string& shard) {
    return sub.add_option("--shard", shard, "Do part I of N, counted from 0")->type_name("I/N");
  }

  // What --set, its shorthands and --detector say.
  [[nodiscard]] Settings Overrides() const {
    Settings settings = Settings::FromArguments(assignments_);
    settings.Merge(shorthands_);
    Value::List names;
    std::ranges::transform(detectors_, std::back_inserter(names),
                           [](auto& name) { return Value{name}; });
    if (!names.empty()) {
      settings.Set({"detectors", {names}, "--detector"});
    }
    return settings;
  }

  // Adds what many commands share.
  template <typename CallOptions>
  [[nodiscard]] CallOptions Completed(CallOptions options) const {
    if constexpr (requires { options.suite; }) {
      options.suite = {name_, Overrides()};
    } else {
      options.overrides = Overrides();
    }
    options.output = output_;
    return options;
  }

  ExitStatus PrintWrote(int count, std::string_view things) const {
    return terminal.Print(fmt::format("Wrote {} {} to {}", count, things, output_.path.string()));
  }

  void AddRuns() {
    CLI::App& run = Add("run", "Simulate, detect, score and report", [this] {
      run_.threads_per_job = threads;
      return terminal.Print(Run(Completed(run_), terminal));
    });
    AddSuite(run);
    AddDetectors(run);
    AddOutput(run);
    run.add_option("--time-against", run_.time_against,
                   "Time the others fairly against this detector, in turns on one thread")
        ->type_name("NAME");
    CLI::Option* shard = AddShard(run, run_.shard);
    CLI::Option* slurm =
        run.add_option("--slurm", run_.slurm_jobs, "Run as N Slurm jobs, wait, and merge them")
            ->type_name("N")
            ->check(CLI::Range(1, 10000))
            ->excludes(shard);
    AddList(run, "--sbatch", run_.sbatch, "OPTION", "As in --sbatch=--time=30; may be repeated")
        ->needs(slurm);

    CLI::App& merge = Add("merge", "Join the shards of a run, and report",
                          [this] { return terminal.Print(Merge(shards_, output_, terminal)); });
    merge.add_option("RUN", shards_, "What each `run --shard` wrote")->required();
    AddOutput(merge);

    CLI::App& search =
        Add("min-height", "Find the lowest step that is detected, in few trials", [this] {
          return terminal.Print(SearchMinHeight({name_, Overrides()}, output_, terminal));
        });
    AddSuite(search);
    AddDetectors(search);
    AddShortFor(search, "--width", "min_height.width_m", "M");
    AddOutput(search);

    CLI::App& speed =
        Add("safe-speed", "Find how fast the robot may drive, and still stop in time", [this] {
          return terminal.Print(SearchSafeSpeed({name_, Overrides()}, output_, terminal));
        });
    AddSuite(speed);
    AddDetectors(speed);
    AddShortFor(speed, "--share", "safe_speed.share", "P");
    AddOutput(speed);

    Add("report", "Make a run's report again from its records",
        [this] { return terminal.Print(Report(name_)); })
        .add_option("RUN", name_, "What `run` or `score` wrote")
        ->required();
  }

  void AddGate() {
    CLI::App& baseline = Add("baseline", "Make a compact copy of a run, fit to commit", [this] {
      MakeBaseline(name_, output_);
      return terminal.Print(fmt::format("Wrote {} ({} kB)", output_.path.string(),
                                        (fs::file_size(output_.path) + 999) / 1000));
    });
    baseline.add_option("RUN", name_, "What `run` or `score` wrote")->required();
    AddOutput(baseline, "File for the baseline");

    CLI::App& compare = Add("compare", "Fail if NEW is worse than BASE", [this] {
      for (const auto& [file, name] :
           {std::pair(&compare_.markdown, "compare.md"), std::pair(&compare_.junit, "junit.xml"),
            std::pair(&compare_.html, "compare.html")}) {
        *file = file->empty() && !output_.path.empty() ? output_.path / name : *file;
      }
      compare_.overrides = Overrides();
      return terminal.Print(Compare(compare_), compare_.html);
    });
    compare.add_option("BASE", compare_.base, "A run or a baseline")->required();
    compare.add_option("NEW", compare_.next, "A run or a baseline")->required();
    AddSet(compare);
    compare.add_option("--markdown", compare_.markdown, "Write a summary for a pull request")
        ->type_name("FILE");
    compare.add_option("--junit", compare_.junit, "Write JUnit XML")->type_name("FILE");
    compare.add_option("--html", compare_.html, "Write a page with the frames that got worse")
        ->type_name("FILE");
    compare.add_option("-o,--output", output_.path, "Folder for all three")->type_name("PATH");
    compare.add_flag("--force", compare_.force, "Replace earlier results there");

    CLI::App& replay =
        Add("replay", "Play one sequence of a run again, and draw every stage",
            [this] { return terminal.Print(Replay(Completed(replay_), terminal), output_.path); });
    replay.add_option("RUN", replay_.run, "What `run` or a search wrote")->required();
    replay.add_option("SEQUENCE", replay_.sequence, "Its name, as reports give it")->required();
    AddDetectors(replay);
    AddSet(replay);
    AddOutput(replay, "Folder for the pictures");
  }

  void AddDatasets() {
    CLI::App& generate = Add("generate", "Write a suite's frames and truth", [this] {
      return PrintWrote(Generate(Completed(generate_), terminal), "sequences");
    });
    AddSuite(generate);
    AddOutput(generate, "Folder for the dataset");
    generate.add_flag("--normals", generate_.normals, "Also write true surface normals");
    generate.add_flag("--flow", generate_.flow, "Also write true optical flow");
    generate.add_flag("--cloud", generate_.cloud, "Also write a PLY cloud of each sequence");
    AddShard(generate, generate_.shard);

    CLI::App& preview = Add("preview", "Draw a contact sheet of a suite's frames", [this] {
      return PrintWrote(Preview(Completed(preview_), terminal), "frames");
    });
    AddSuite(preview);
    preview.add_option("--count", preview_.count, "Frames on the sheet (24)");
    preview.add_option("--show", preview_.show,
                       "What to draw: colour (the default), depth, truth or infrared");
    AddOutput(preview, "A .png or .jpg file");
  }

  void AddDetect() {
    CLI::App& detect = Add("detect", "Run a detector on a dataset, a recording or one frame",
                           [this] { return terminal.Print(Detect(Completed(detect_), terminal)); });
    CLI::Option* frames = detect.add_option(
        "DATASET", detect_.frames,
        "What `generate` wrote, a TUM RGB-D folder, a folder of images or a video");
    AddDetectors(detect)->required();
    AddSet(detect);
    AddOutput(detect, "Folder for the predictions");
    detect.add_flag("--stages", detect_.stages, "Also save pictures of the detector's stages");

    detect.option_defaults()->group("One frame");
    detect.add_option("--depth", detect_.depth, "A depth image, or a .npy array")->excludes(frames);
    detect.add_option("--rgb", detect_.rgb, "A colour image of the same view, to draw on")
        ->excludes(frames);

    detect.option_defaults()->group("One frame or a recording");
    AddRecording(detect, detect_.recording, frames);
  }

  static void AddRecording(CLI::App& sub, RecordingOptions& recording, CLI::Option* frames) {
    sub.add_option("--camera", recording.camera, "A calibration file, or fx,fy,cx,cy");
    sub.add_flag("--rectified", recording.rectified,
                 "The images are rectified, so the calibration's P describes them");
    sub.add_option("--depth-scale", recording.depth_scale, "Depth units a metre: 1000 for mm");
    sub.add_option(
           "--mount", recording.mount,
           "HEIGHT_M,PITCH_DOWN_DEG[,FORWARD_M[,ROLL_DEG[,YAW_DEG]]] (found from the floor)")
        ->delimiter(',')
        ->expected(1, 5)
        ->allow_extra_args(false);

    AddFrameTimes(sub, recording);
    sub.add_option("--depth-camera", recording.depth_camera, "If depth has its own lens")
        ->needs(frames);
    CLI::Option* odometry =
        sub.add_option("--odometry", recording.odometry, "The robot's poses: CSV or TUM rows");
    odometry->needs(frames);
    sub.add_option("--camera-poses", recording.camera_poses, "The camera's, in optical axes")
        ->needs(frames)
        ->excludes(odometry);
    sub.add_option("--time-offset", recording.time_offset_s,
                   "Seconds to add to a frame's time to get the poses' time (0)")
        ->needs(frames);
  }

  void AddRealFloors() {
    const auto add_floor = [](CLI::App& sub, auto& options) {
      CLI::Option* frames =
          sub.add_option("RECORDING", options.frames, "Of a plain floor: a folder or a video");
      AddRecording(sub, options.recording, frames->required());
    };
    CLI::App& fit = Add("fit", "Find the rig that made a recording",
                        [this] { return terminal.Print(Fit(Completed(fit_)), output_.path); });
    AddSet(fit);
    AddOutput(fit, "TOML file for the rig; pictures are written beside it");
    add_floor(fit, fit_);

    CLI::App& validate = Add("validate", "Set a recording beside its simulated twin", [this] {
      return terminal.Print(Validate(Completed(validate_), terminal));
    });
    AddDetectors(validate);
    AddTrials(validate);
    validate
        .add_option("--rig", validate_.rig,
                    "Check this rig, in place of one fitted to the first half")
        ->type_name("SUITE");
    AddOutput(validate);
    add_floor(validate, validate_);
  }

  void AddScore() {
    CLI::App& score = Add("score", "Score saved predictions, and report",
                          [this] { return terminal.Print(Score(Completed(score_), terminal)); });
    score.add_option("DATASET", score_.frames, "What `generate` wrote, or a recording")->required();
    score.add_option("PREDICTIONS", score_.predictions, "What `detect` wrote, or your own masks")
        ->required();
    score.add_option("--task", score_.task,
                     "step-edge, obstacle or keep-out, if the predictions do not say");
    AddOutput(score);
    AddFrameTimes(score, score_.recording);
    LabelOptions& labels = score_.labels;
    score.add_option("--labels", labels.folder, "Folder of label masks (the recording's labels/)");
    AddList(score, "--label-value", labels.hazard, "INT", "Values that mark the hazard (1 or 255)")
        ->delimiter(',');
    AddList(score, "--ignore-value", labels.ignored, "INT", "Values that are not scored")
        ->delimiter(',');
    score.add_flag("--hazard-free", labels.hazard_free,
                   "No frame shows a hazard, so no labels are needed");
    AddSet(score);
  }

  // Starts the group of a recording's options.
  static void AddFrameTimes(CLI::App& sub, RecordingOptions& recording) {
    sub.option_defaults()->group("A recording");
    sub.add_option("--rate", recording.rate_hz, "Frames a second, if they have no times");
    sub.add_option("--max-time-difference", recording.max_time_difference_s,
                   "Seconds by which colour and depth may differ (0.02)");
  }

  void AddTools() {
    CLI::App& train = Add("train", "Train a network on simulated frames", [this] {
      return terminal.Print(
          Train({name_.empty() ? "variant-5" : name_, Overrides()}, output_, terminal));
    });
    train.add_option("RECIPE", name_, "A file or a built-in name (variant-5)");
    AddSet(train);
    AddShortFor(train, "--seed", "seed", "N");
    AddOutput(train, "File for the weights");

    CLI::App& tune = Add("tune", "Search a detector's options, on scenes kept for that", [this] {
      return terminal.Print(Tune(Completed(tune_), terminal), output_.path);
    });
    AddSuite(tune);
    AddDetectors(tune);
    tune.add_option("--budget", tune_.budget, "Candidates to try (100)");
    AddList(tune, "--only", tune_.only, "KEY", "Tune this option or group alone; may be repeated");
    AddOutput(tune, "TOML file for the best options");

    CLI::App& list = Add("list", "Show what is built in, and every key", [this] {
      out_ << Listing(name_, Overrides());
      return kFine;
    });
    list.add_option("TOPIC", name_,
                    "suites, parts, detectors, scenes, rigs, sensors, recipes or keys");
    AddSet(list);
  }

  std::ostream& out_;
  std::string name_;  // Of a suite, a recipe, a run or a topic.
  std::vector<std::string> assignments_;
  Settings shorthands_;
  std::vector<std::string> detectors_;
  Destination output_;
  std::vector<fs::path> shards_;
  RunOptions run_;
  CompareOptions compare_;
  ReplayOptions replay_;
  GenerateOptions generate_;
  PreviewOptions preview_;
  DetectOptions detect_;
  ScoreOptions score_;
  FitOptions fit_;
  ValidateOptions validate_;
  TuneOptions tune_;
};

}  // namespace

int RunCommandLine(std::vector<std::string> arguments, const Console& console) {
  Grammar grammar(console);
  try {
    std::ranges::reverse(arguments);  // As CLI11 takes them.
    grammar.app.parse(arguments);
    if (!grammar.chosen) {
      console.err << grammar.app.help();
      return kBadInput;
    }
    ExitStatus status = kFine;
    WithThreads(grammar.threads, [&] { status = grammar.chosen(); });
    grammar.terminal.Close();
    return status;
  } catch (const CLI::ParseError& error) {
    return grammar.app.exit(error, console.out, console.err) == 0 ? kFine : kBadInput;
  } catch (const std::exception& error) {
    grammar.terminal.Note(fmt::format("stepbench: {}", error.what()));
    return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kIncomplete;
  }
}

}  // namespace stepbench
