#include "bench/suite/saved_suite.h"

#include "core/io/json.h"

namespace stepbench {

void SaveSuiteInRun(const std::filesystem::path& run, const SuiteText& text) {
  Value::List includes;
  for (const auto& [name, toml] : text) {
    const std::string file = "suite" / std::filesystem::path(name + ".toml").filename();
    WriteFile(run / file, toml);
    includes.push_back({file});
  }
  if (!includes.empty()) {
    WriteFile(run / "suite.toml", fmt::format("include = {}\n", Value{includes}.Toml()));
  }
}

void SaveSuiteInDataset(const std::filesystem::path& dataset, const SuiteText& text) {
  Json json;
  for (const auto& [name, toml] : text) {
    json[name] = toml;
  }
  WriteJson(dataset / "suite.json", json);
}

SuiteText SuiteOfDataset(const std::filesystem::path& dataset) {
  SuiteText text;
  if (std::filesystem::exists(dataset / "suite.json")) {
    ReadJson(dataset / "suite.json", [&](const Json& json) {
      for (const auto& [name, toml] : json.items()) {
        text.emplace_back(name, toml);
      }
    });
  }
  return text;
}

}  // namespace stepbench
