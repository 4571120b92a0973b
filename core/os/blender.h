#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/files.h"
#include "core/os/subprocess.h"

namespace stepbench {

struct BlenderOptions {
  std::string program = "blender";
  double timeout_s = 600;  // For each answer.

  auto operator<=>(const BlenderOptions&) const = default;
};

// Throws InputError, with the remedy, if the program is missing.
void RequireBlender(const BlenderOptions& options);

// Headless Blender, running a Python script. The script finds its arguments after "--" in
// `sys.argv`, and marks the end of each job with `print("stepbench: done", flush=True)`.
// If Blender ends or hangs before that, a SubprocessError says so and quotes its last output.
class Blender {
 public:
  Blender(const BlenderOptions& options, std::string_view script,
          const std::vector<std::string>& arguments = {});

  // For files to and from the script. Blender keeps its own temporary files here too.
  [[nodiscard]] const TemporaryFolder& folder() const { return folder_; }

  // Sends `request` to the script's standard input, and waits until the script says it is done.
  void Await(std::string_view request = {});

 private:
  [[nodiscard]] std::string LastOutput() const;

  BlenderOptions options_;
  TemporaryFolder folder_;
  Subprocess process_;
  std::deque<std::string> last_lines_;
};

// Runs a script that has one job.
void RunBlender(const BlenderOptions& options, std::string_view script,
                const std::vector<std::string>& arguments);

}  // namespace stepbench
