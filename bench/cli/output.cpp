#include "bench/cli/output.h"

#include <set>
#include <stdexcept>
#include <utility>

#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

void RefuseInputsInOutput(const Arguments& arguments) {
  std::vector<fs::path> inputs = arguments.shards;
  inputs.insert(inputs.end(), {arguments.dataset, arguments.predictions});
  std::erase(inputs, fs::path());
  for (const fs::path& input : inputs) {
    const fs::path within =
        fs::weakly_canonical(fs::absolute(input))
            .lexically_relative(fs::weakly_canonical(fs::absolute(arguments.output)));
    if (!within.empty() && *within.begin() != "..") {
      throw InputError("{} is an input, so it cannot lie in the output. Choose another -o.",
                       input.string());
    }
  }
}

}  // namespace

OutputOptions OutputOf(const Arguments& arguments) {
  OutputOptions output{.path = arguments.output, .force = arguments.force};
  output.inputs.AddSettingsFile(arguments.suite);
  output.inputs.AddNamedIn(arguments.Overrides());
  if (!arguments.sequence.empty()) {
    output.inputs.AddSettingsFile(arguments.run / "suite.toml");
  }
  const RecordingOptions& recording = arguments.recording;
  for (const fs::path& file : std::initializer_list<fs::path>{
           arguments.base, arguments.run, arguments.depth, arguments.rgb, recording.camera,
           recording.depth_camera, recording.odometry, recording.camera_poses}) {
    if (std::error_code unusable; !fs::is_directory(file, unusable)) {
      output.inputs.Add(file);
    }
  }
  output.inputs.Add(arguments.labels.folder);
  return output;
}

OutputFolder& ClaimOutputFolder(const Arguments& arguments, Results results) {
  RefuseInputsInOutput(arguments);
  *arguments.output_folder =
      std::make_shared<OutputFolder>(OutputOf(arguments), std::move(results));
  return **arguments.output_folder;
}

void StartOneFrameFolder(const Arguments& arguments) {
  const auto writes = [stages = arguments.stages](const fs::path& name) {
    return stages || !name.has_parent_path();
  };
  ClaimOutputFolder(arguments, {Layout::kOneFrame, writes}).Start();
}

void StartFindingsFolder(const Arguments& arguments, const Recording& recording) {
  std::set<std::string> frames;
  for (const RecordedFrame& frame : recording.frames()) {
    frames.insert(frame.name);
  }
  const auto writes = [frames](const fs::path& name) {
    return !name.has_parent_path() || frames.contains(name.stem());
  };
  ClaimOutputFolder(arguments, {Layout::kFindings, writes}).Start();
}

void RefuseUnfinishedInputs(const Arguments& arguments) {
  for (const fs::path& input : {arguments.dataset, arguments.predictions}) {
    if (!input.empty() && IsUnfinished(input)) {
      throw std::runtime_error(fmt::format(
          "{} is unfinished. Give the command that was writing it again (`detect` with --force).",
          input.string()));
    }
  }
}

void FinishOutput(const Arguments& arguments, const Console& console) {
  OutputFolder* const folder = arguments.output_folder->get();
  if (folder != nullptr) {
    folder->Close();
  }
  if (!console.out.flush()) {
    throw std::runtime_error(
        "cannot write to the standard output. Make room there, and give the command again.");
  }
  if (folder != nullptr) {
    folder->MarkFinished();
  }
}

}  // namespace stepbench
