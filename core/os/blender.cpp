#include "core/os/blender.h"

#include <sstream>

#include "core/error.h"

namespace stepbench {
namespace {

constexpr std::string_view kBlenderDone = "stepbench: done";
constexpr std::size_t kQuotedLines = 4;

Subprocess StartBlender(const BlenderOptions& options, const TemporaryFolder& folder,
                        std::string_view script, const std::vector<std::string>& arguments) {
  RequireBlender(options);
  const std::string file = folder / "script.py";
  WriteFile(file, script);
  std::vector<std::string> command = {options.program, "--background", "--factory-startup",
                                      "--disable-autoexec", "-noaudio"};
  command.insert(command.end(), {"--python-exit-code", "1", "--python", file, "--"});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Subprocess({.command = command,
                     .environment = {"TMPDIR=" + folder.path().string()},
                     .scratch = folder.path()});
}

}  // namespace

void RequireBlender(const BlenderOptions& options) {
  if (!FindProgram(options.program)) {
    throw InputError(
        "Blender is needed, but there is no program \"{}\". Install it with `scripts/setup "
        "blender` or `apt install blender`, or put its folder on PATH.",
        options.program);
  }
}

Blender::Blender(const BlenderOptions& options, std::string_view script,
                 const std::vector<std::string>& arguments)
    : options_(options), process_(StartBlender(options, folder_, script, arguments)) {}

void Blender::Await(std::string_view request) {
  const Deadline deadline(options_.timeout_s);
  try {
    process_.Write(request, deadline);
    // Blender's own output is buffered apart from Python's, so the mark may follow half a line.
    for (std::string line; !(line = process_.ReadLine(deadline)).ends_with(kBlenderDone);) {
      if (!line.empty()) {
        last_lines_.push_back(line);
      }
      if (last_lines_.size() > kQuotedLines) {
        last_lines_.pop_front();
      }
    }
  } catch (const SubprocessError& error) {
    throw SubprocessError(
        fmt::format("Blender ({}) {}. {}", options_.program, error.what(), LastOutput()));
  }
}

std::string Blender::LastOutput() const {
  std::string quoted;
  for (const std::string& line : last_lines_) {
    quoted += "\n  " + line;
  }
  std::istringstream errors(process_.error_tail());
  for (std::string line; std::getline(errors, line);) {
    quoted += "\n  " + line;
  }
  return quoted.empty() ? "It printed nothing." : "Its last output:" + quoted;
}

void RunBlender(const BlenderOptions& options, std::string_view script,
                const std::vector<std::string>& arguments) {
  Blender(options, script, arguments).Await();
}

}  // namespace stepbench
