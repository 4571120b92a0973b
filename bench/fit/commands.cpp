#include "bench/catalogue.h"
#include "bench/fit/twin.h"
#include "bench/output/output_file.h"
#include "bench/run/resume.h"
#include "bench/suite/recorded_world.h"
#include "core/io/image_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// As a suite's keys will give it, so that the recording is opened only once.
FloorSource SourceOf(const fs::path& frames, RecordingOptions options, const Settings& overrides) {
  const auto whole = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
  for (std::string* camera : {&options.camera, &options.depth_camera}) {
    *camera = !camera->empty() && fs::exists(*camera) ? whole(*camera).string() : *camera;
  }
  for (fs::path* poses : {&options.odometry, &options.camera_poses}) {
    *poses = poses->empty() ? *poses : whole(*poses);
  }
  return {whole(frames), options, /*by_depth=*/true, RangeSetIn(Options(overrides))};
}

std::string SensorNamedIn(const Settings& overrides) {
  const std::string name(Options(overrides).Entry("rig.depth", "ideal", DepthPresets(), "").name);
  return name == "ideal" ? "" : name;
}

OutputOptions OutputBeside(const Destination& destination, const FloorSource& source,
                           const SettingsChoice& settings) {
  const RecordingOptions& given = source.options;
  return OutputOf(destination,
                  {settings,
                   {given.camera, given.depth_camera, given.odometry, given.camera_poses},
                   {source.path}});
}

// What the detectors need decides which images are played. A suite without any reads depth.
DetectorInfo NeedsOf(const Settings& overrides) {
  const std::vector<SettingsFile> settled = ExpandSuite({}, overrides);
  const DetectorPools pools =
      ConfigureDetectors(Options(settled.front().settings), FullCatalogue().detectors);
  DetectorInfo needs{.inputs = {.depth = pools.empty()}, .stateless = true};
  for (const auto& pool : pools) {
    needs.inputs = needs.inputs | pool->Info().inputs;
    needs.stateless = needs.stateless && pool->Info().stateless;
  }
  return needs;
}

// The keys that both experiments share. Each frame of depth is a trial, unless motion matters.
Settings SharedSettings(const RecordedFloor& floor, const Settings& overrides, bool stateless) {
  std::vector<std::string> keys = {"trials=30", "controls=60", R"(tables=["validation"])"};
  if (floor.source().by_depth) {
    keys.emplace_back(
        "sweep.scene.height_m=[0.003,0.005,0.007,0.01,0.014,0.02,0.028,0.04,0.06,0.1,0.16]");
    const bool moves =
        !stateless || overrides.Find("rig.speed_mps") || overrides.Find("rig.frames");
    keys.emplace_back(moves ? "rig.path=straight" : "rig.path=still");
  } else {
    keys[1] = "controls=0";
  }
  return Settings::FromArguments(keys);
}

SettingsFile Overridden(std::string name, Settings settings, const Settings& overrides) {
  return ExpandSuite({std::move(name), {}, std::move(settings)}, overrides).front();
}

// A key that only the other experiment knows is left to it.
void KeepOwnKeys(Settings& real, Settings& twin) {
  const auto of_scene = [](const Setting& setting) {
    return setting.key.substr(setting.key.starts_with("sweep.") ? std::size("sweep") : 0);
  };
  constexpr std::array kOfBoth = {"scene.height_m", "scene.distance_m", "scene.variation",
                                  "scene.offset_m", "scene.edge_angle", "scene.family",
                                  "scene.span",     "scene.fingerprint"};
  constexpr std::array kOfReal = {"scene.recording", "scene.passages", "scene.direction"};
  const auto among = [](const std::string& key, const auto& starts) {
    return std::ranges::any_of(starts, [&](const char* start) { return key.starts_with(start); });
  };
  for (const Setting& setting : std::vector(real.all())) {
    const std::string key = of_scene(setting);
    if (among(key, kOfReal)) {
      twin.Erase(setting.key);
    } else if ((key.starts_with("scene.") && !among(key, kOfBoth)) ||
               IsIdleOnRecording(setting.key)) {
      real.Erase(setting.key);
    }
  }
}

std::vector<SettingsFile> RealAndTwin(const Findings& findings, Settings rig, double first_share,
                                      const Settings& overrides, bool stateless) {
  const RecordedFloor& floor = *findings.floor;
  const int played = floor.FrameCount() - cvRound(first_share * floor.FrameCount());
  rig.Merge(TwinScene(findings, TrialFrames(floor, played)));
  rig.Merge(SharedSettings(floor, overrides, stateless));
  const auto using_recording = [&](const char* key) {
    Settings settings = rig;
    settings.Merge(SettingsOf(floor.source()));
    settings.Merge(Settings::FromArguments({fmt::format("scene.span=[{},1]", first_share)}));
    settings.Set({key, {floor.source().path.string()}, "the command"});
    return settings;
  };
  Settings recorded = using_recording("scene.recording");
  recorded.Set({"scene.family", {std::string(kRecordingFamily)}, "the command"});
  if (floor.source().by_depth) {
    rig = using_recording("scene.things_from");
    if (first_share > 0 && !findings.sensor->pattern.empty()) {
      rig.Set({"recording.pattern_share", {first_share}, "the fit"});
    }
  } else {
    recorded.Erase("scene.distance_m");
  }
  SettingsFile real = Overridden("real", recorded, overrides);
  SettingsFile twin = Overridden("twin", rig, overrides);
  if (const Setting* direction = real.settings.Find("scene.direction")) {
    twin.settings.Set({"scene.family", {"step-" + direction->value.Text()}, direction->origin});
  }
  KeepOwnKeys(real.settings, twin.settings);
  if (!floor.source().range_m) {
    real.settings.Erase("score.range_m");  // Its own is searched further for real steps.
  }
  return {real, twin};
}

// Another robot's rig might agree by chance.
void RequireSameMount(const Rig& rig, const RecordedFloor& floor, const std::string& name) {
  const Attitude real = Attitude::Of(floor.calibration().base_from_camera);
  if (std::abs(std::log(rig.mount.height_m / real.height_m)) > 0.2 ||
      std::abs(rig.mount.pitch_down_deg - real.pitch_down_deg) > 8) {
    throw InputError(
        "{} has a camera {:.3g} m high and {:.0f} degrees down, but the recording's is at {:.3g} m "
        "and {:.0f}. Give the rig that made it, or leave out --rig.",
        name, rig.mount.height_m, rig.mount.pitch_down_deg, real.height_m, real.pitch_down_deg);
  }
}

}  // namespace

FitResult Fit(const FitOptions& options) {
  const FloorSource source = SourceOf(options.frames, options.recording, options.overrides);
  const std::string sensor = SensorNamedIn(options.overrides);
  for (const Setting& setting : options.overrides.all()) {
    if (setting.key != "rig.depth" && setting.key != "score.range_m") {
      throw InputError(
          "{}: `fit` takes only rig.depth and score.range_m, not {}. Edit its result instead.",
          setting.origin, setting.key);
    }
  }
  const OutputOptions output = OutputBeside(options.output, source, {});
  PrepareOutputFile(output, FileFormat::kToml);
  const auto beside = [&](std::string_view ending) {
    OutputOptions file = output;
    file.path.replace_filename(output.path.stem() += ending);
    PrepareOutputFile(file, FileFormat::kPicture);
    return file;
  };
  const OutputOptions picture = beside("-comparison.png");
  const OutputOptions pattern = beside("-pattern.png");

  const Findings findings = Study(source, 1, sensor);
  FittedRig rig(findings);
  std::string toml = rig.Toml();
  if (findings.sensor && !findings.sensor->pattern.empty()) {
    WriteOutputFile(pattern, FileFormat::kPicture, EncodeImage(".png", findings.sensor->pattern));
    rig.found.push_back(
        fmt::format("Much of its error stays from frame to frame, and is kept in {}.",
                    pattern.path.filename().string()));
    rig.settings.Set({"rig.depth_sensor.pattern", {pattern.path.filename().string()}, "the fit"});
    toml = rig.Toml();
    rig.settings.Set(
        {"rig.depth_sensor.pattern", {fs::absolute(pattern.path).string()}, "the fit"});
  }
  WriteOutputFile(picture, FileFormat::kPicture,
                  EncodeImage(".png", RealBesideTwin(findings, rig.settings)));
  WriteOutputFile(output, FileFormat::kToml, toml);
  return {rig.settings, rig.found, rig.undetermined, picture.path};
}

RunResult Validate(const ValidateOptions& options, Observer& observer) {
  constexpr double kFittedShare = 0.5;
  for (const char* key :
       {"scene.family", "sweep.scene.family", "sweep.scene.direction", "include"}) {
    if (const Setting* setting = options.overrides.Find(key)) {
      throw InputError("{}: `validate` settles {} itself. For drops, set scene.direction=down.",
                       setting->origin, key);
    }
  }
  FloorSource source = SourceOf(options.frames, options.recording, options.overrides);
  const DetectorInfo needs = NeedsOf(options.overrides);
  source.by_depth = needs.inputs.depth;
  const OutputOptions output =
      OutputBeside(options.output, source, {options.rig, options.overrides});

  const bool has_rig = !options.rig.empty();
  const Findings findings =
      Study(source, has_rig ? 1 : kFittedShare, SensorNamedIn(options.overrides));
  const FittedRig fitted(findings);
  Settings rig = fitted.settings;
  if (has_rig) {
    rig = ExpandSuite(OpenSuiteFile(options.rig), {}).front().settings;
    rig.Set(rig.Find("detectors") != nullptr ? *rig.Find("detectors")
                                             : *fitted.settings.Find("detectors"));
  }
  const Suite suite(
      RealAndTwin(findings, rig, has_rig ? 0 : kFittedShare, options.overrides, needs.stateless),
      findings.floor->recording().Name(), FullCatalogue());

  if (has_rig) {
    RequireSameMount(suite.SetupOf(suite.Trials().back()).world.rig, *findings.floor, options.rig);
  }

  RunOrigin origin = RunOrigin::Of(suite, PlanOf("validate", suite));
  origin.tables = TableSetsOf(origin.text);
  RunFolder run(output, origin, observer);
  const std::vector<TrialSpec> specs = suite.Trials();
  const Workload workload = WorkloadOf(suite);
  PlayWhatIsLeft(specs, workload, run, "Sequences", observer);
  return run.Finish(specs, workload.open);
}

}  // namespace stepbench
