#include "reports/run_info.h"

#include "core/json.h"
#include "reports/run_info_json.h"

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
                                 {"created", info.created},
                                 {"from_dataset", info.from_dataset},
                                 {"interleaved", info.interleaved},
                                 {"records", info.records}});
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
                   .created = json.at("created"),
                   .from_dataset = json.value("from_dataset", false),
                   .interleaved = json.value("interleaved", false),
                   .records = json.value("records", std::optional<int>())};
  });
}

void to_json(Json& json, const ExperimentIdentity& identity) {
  json = {{"name", identity.name},
          {"settings", identity.settings},
          {"given", identity.given},
          {"gate", identity.gate},
          {"records_per_detector", identity.records_per_detector}};
}

void from_json(const Json& json, ExperimentIdentity& identity) {
  identity = {.name = json.at("name"),
              .settings = json.at("settings"),
              .given = json.at("given"),
              .gate = json.at("gate"),
              .records_per_detector = json.at("records_per_detector")};
}

void SaveIdentities(const std::filesystem::path& folder,
                    const std::vector<ExperimentIdentity>& identities) {
  WriteJson(folder / kIdentityFile, {{"format", kRunInfoFormat}, {"experiments", identities}});
}

std::vector<ExperimentIdentity> LoadIdentities(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kIdentityFile;
  if (!std::filesystem::exists(path)) {
    return {};
  }
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kRunInfoFormat, path);
    return json.at("experiments").get<std::vector<ExperimentIdentity>>();
  });
}

}  // namespace stepbench
