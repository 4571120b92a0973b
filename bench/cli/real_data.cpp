#include "bench/cli/real_data.h"

#include <algorithm>

#include "core/error.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

bool DescribesRecording(const Arguments& arguments) {
  return arguments.recording != RecordingOptions() || arguments.labels != LabelOptions();
}

bool IsGeneratedSequence(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "sequence.json", unreadable);
}

}  // namespace

bool NamesRecording(const Arguments& arguments) {
  if (IsGeneratedSequence(arguments.dataset)) {
    return DescribesRecording(arguments);
  }
  std::error_code not_a_folder;
  return std::ranges::none_of(fs::directory_iterator(arguments.dataset, not_a_folder),
                              IsGeneratedSequence);
}

void RefuseRecordingOptions(const Arguments& arguments) {
  if (DescribesRecording(arguments)) {
    throw InputError(
        "{} is a generated dataset, which states its own camera, times and truth. Leave out the "
        "options of a recording, or name one of its sequences.",
        arguments.dataset.string());
  }
}

}  // namespace stepbench
