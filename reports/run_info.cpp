#include "reports/run_info.h"

#include "core/json.h"

namespace stepbench {
namespace {

constexpr int kRunInfoFormat = 1;

}  // namespace

void SaveRunInfo(const std::filesystem::path& run, const RunInfo& info) {
  WriteJson(run / kRunInfoFile, {{"format", kRunInfoFormat},
                                 {"suite", info.suite},
                                 {"program_version", info.program_version},
                                 {"simulator_version", info.simulator_version},
                                 {"processor", info.processor},
                                 {"threads", info.threads},
                                 {"created", info.created}});
}

RunInfo LoadRunInfo(const std::filesystem::path& run) {
  const std::filesystem::path path = run / kRunInfoFile;
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kRunInfoFormat, path);
    return RunInfo{.suite = json.at("suite"),
                   .program_version = json.at("program_version"),
                   .simulator_version = json.at("simulator_version"),
                   .processor = json.at("processor"),
                   .threads = json.at("threads"),
                   .created = json.at("created")};
  });
}

}  // namespace stepbench
