#pragma once

#include <cstdlib>
#include <sstream>

#include "bench/cli/command_line.h"
#include "core/io/json.h"
#include "tests/support.h"

namespace stepbench {

// Calls the program as a user would, with a folder of its own to write in.
class ProgramTest : public testing::Test {
 protected:
  ProgramTest() { setenv("XDG_CACHE_HOME", At("cache").c_str(), /*replace=*/1); }

  int Stepbench(const std::vector<std::string>& arguments) {
    std::ostringstream out;
    std::ostringstream err;
    const int status = RunCommandLine(arguments, {out, err});
    printed = out.str();
    complaint = err.str();
    return status;
  }

  [[nodiscard]] std::string At(const std::string& name) const { return folder / name; }

  [[nodiscard]] std::string SuiteFile(std::string_view toml,
                                      const std::string& name = "s.toml") const {
    WriteFile(At(name), toml);
    return At(name);
  }

  // The rows of a run's summary, less the times, which no two runs share.
  [[nodiscard]] Json AccuracyRows(const std::string& run) const {
    Json rows = Json::parse(ReadFile(At(run + "/summary.json"))).at("rows");
    for (Json& row : rows) {
      row.erase("time_ms");
    }
    return rows;
  }

  TemporaryFolder folder;
  std::string printed;
  std::string complaint;
};

}  // namespace stepbench
