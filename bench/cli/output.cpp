#include "bench/cli/output.h"

#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

void MakeFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw InputError("cannot make the folder {}: {}. Choose another -o.", folder.string(),
                     error.message());
  }
}

}  // namespace

void PrepareOutputFolder(const Arguments& arguments,
                         const std::function<bool(const fs::path&)>& is_earlier_result) {
  const fs::path& folder = arguments.output;
  for (const fs::path& input : {arguments.dataset, arguments.predictions}) {
    const fs::path within =
        fs::weakly_canonical(input).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
    if (!input.empty() && !within.empty() && *within.begin() != "..") {
      throw InputError("{} is an input, so it cannot lie in the output. Choose another -o.",
                       input.string());
    }
  }
  MakeFolder(folder);
  if (!fs::is_empty(folder) && !arguments.force) {
    throw InputError(
        "{} is not empty. Choose a new folder, or add --force to replace the results in it.",
        folder.string());
  }
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (is_earlier_result(entry)) {
      fs::remove_all(entry);
    }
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
