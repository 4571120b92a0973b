#pragma once

#include <filesystem>
#include <string>

namespace stepbench {

// What made a run, where and when. No figure depends on it.
struct RunInfo {
  std::string suite;
  std::string program_version;
  int simulator_version = 0;
  std::string processor;
  int threads = 0;
  std::string created;
};

inline constexpr const char* kRunInfoFile = "run.json";

void SaveRunInfo(const std::filesystem::path& run, const RunInfo& info);
[[nodiscard]] RunInfo LoadRunInfo(const std::filesystem::path& run);

}  // namespace stepbench
