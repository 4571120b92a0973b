#include "bench/cli/output.h"

#include <algorithm>
#include <stdexcept>

#include "bench/cli/folder_lock.h"
#include "bench/cli/own_files.h"
#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

void MakeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw std::runtime_error(
        fmt::format("cannot make the folder {}: {}. Make room, and give the command again.",
                    folder.string(), error.message()));
  }
  if (error) {
    throw InputError("cannot make the folder {}: {}. Choose another -o.", folder.string(),
                     error.message());
  }
}

constexpr const char* kUnfinishedFile = "stepbench-unfinished.json";

void RefuseInputsInOutput(const Arguments& arguments) {
  std::vector<fs::path> inputs = arguments.shards;
  inputs.insert(inputs.end(), {arguments.dataset, arguments.predictions});
  std::erase(inputs, fs::path());
  for (const fs::path& input : inputs) {
    const fs::path within = fs::weakly_canonical(input).lexically_relative(
        fs::weakly_canonical(fs::absolute(arguments.output)));
    if (!within.empty() && *within.begin() != "..") {
      throw InputError("{} is an input, so it cannot lie in the output. Choose another -o.",
                       input.string());
    }
  }
}

// Whether the folder holds this plan's unfinished work. Any other content is refused.
bool HoldsWorkToResume(const fs::path& folder, const Plan& plan) {
  std::string content = "is not empty";
  if (IsUnfinished(folder) && !plan.empty()) {
    const std::string difference = Plan::Load(folder / kUnfinishedFile).Difference(plan);
    if (difference.empty()) {
      return true;
    }
    content = fmt::format("holds unfinished work that this command cannot resume: {}", difference);
  } else if (fs::exists(folder / kPlanFile) && !IsUnfinished(folder)) {
    content = "holds a finished run";
  } else if (std::ranges::all_of(fs::directory_iterator(folder), IsHalfWrittenFile)) {
    return false;
  }
  throw InputError("{} {}. Choose a new folder, or add --force to replace the results in it.",
                   folder.string(), content);
}

}  // namespace

bool PrepareOutputFolder(const Arguments& arguments,
                         const std::function<bool(const fs::path&)>& is_earlier_result,
                         const Plan& plan) {
  const fs::path& folder = arguments.output;
  RefuseInputsInOutput(arguments);
  MakeFolder(folder);
  *arguments.output_lock = std::make_shared<FolderLock>(folder);
  const bool resumes = !arguments.force && HoldsWorkToResume(folder, plan);
  if (arguments.force) {
    // Until the old results are gone, they must neither pass for whole nor be resumed.
    Plan().Save(folder / kUnfinishedFile);
  }
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (IsHalfWrittenFile(entry) || is_earlier_result(entry)) {
      RemoveOwnFiles(entry, resumes ? OwnFiles::kHalfWritten : OwnFiles::kAll);
    }
  }
  plan.Save(folder / kUnfinishedFile);
  return resumes;
}

void RefuseForeignResults(const Arguments& arguments, std::span<const char* const> results,
                          const char* marker) {
  for (const char* name : results) {
    if (fs::exists(arguments.output / name) && !fs::exists(arguments.output / marker)) {
      throw InputError("{} is not from this command, which would replace it. Choose another -o.",
                       (arguments.output / name).string());
    }
  }
}

bool IsUnfinished(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kUnfinishedFile, unreadable);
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
  if (!console.out.flush()) {
    throw std::runtime_error(
        "cannot write to the standard output. Make room there, and give the command again.");
  }
  if (*arguments.output_lock != nullptr) {
    fs::remove(arguments.output / kUnfinishedFile);
  }
}

void PrepareOutputFile(const Arguments& arguments) {
  const fs::path& file = arguments.output;
  if (fs::is_directory(file) || !file.has_filename()) {
    throw InputError("{} is a folder, but -o must name a file here.", file.string());
  }
  if (fs::exists(file) && !arguments.force) {
    throw InputError("{} exists. Choose a new name, or add --force to replace it.", file.string());
  }
  MakeFolder(fs::absolute(file).parent_path());
}

}  // namespace stepbench
