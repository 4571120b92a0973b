#include "bench/output/output_options.h"

#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

OutputOptions OutputOf(const Destination& destination, const Reads& reads) {
  for (const fs::path& input : reads.results) {
    const fs::path within =
        fs::weakly_canonical(fs::absolute(input))
            .lexically_relative(fs::weakly_canonical(fs::absolute(destination.path)));
    if (!within.empty() && *within.begin() != "..") {
      throw InputError("{} is an input, so it cannot lie in the output. Choose another -o.",
                       input.string());
    }
  }
  OutputOptions output{destination.path, destination.force};
  output.inputs.AddSettingsFile(reads.settings.name);
  output.inputs.AddNamedIn(reads.settings.overrides);
  for (const fs::path& file : reads.files) {
    if (std::error_code unusable; !fs::is_directory(file, unusable)) {
      output.inputs.Add(file);
    }
  }
  return output;
}

}  // namespace stepbench
