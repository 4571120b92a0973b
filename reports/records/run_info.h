#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/config/value.h"

namespace stepbench {

// What made a run, where and when. No figure depends on it.
struct RunInfo {
  std::string suite;
  std::string program_version;
  int simulator_version = 0;
  std::string processor;
  int threads = 0;
  std::string created;
  bool from_dataset = false;
  bool interleaved = false;    // Its detectors took turns, so their times can be judged.
  std::optional<int> records;  // How many it had when it finished, if it did.
};

// What decides whether two runs of an experiment can be compared, and by what rules.
struct ExperimentIdentity {
  std::string name;
  std::map<std::string, std::string> settings;  // All that shape the frames and the scoring.
  std::set<std::string> given;                  // Those that were not left at their defaults.
  std::map<std::string, double> gate;           // The keys under [gate] that were given.
  int records_per_detector = 0;                 // If every trial is played.

  // "realsense-d435", or "adjusted realsense-d435" if keys of its model were set. Both of these
  // give nothing where the frames were not simulated.
  [[nodiscard]] std::string SensorAt(const Condition& condition) const;
  // "the sidewalk rig, with realsense-d435 depth"
  [[nodiscard]] std::string SetUpText() const;
};

inline constexpr const char* kRunInfoFile = "run.json";
inline constexpr const char* kIdentityFile = "identity.json";

void SaveRunInfo(const std::filesystem::path& run, const RunInfo& info);
[[nodiscard]] RunInfo LoadRunInfo(const std::filesystem::path& run);

// The folder is a run or a dataset. One without the file has no identities.
void SaveIdentities(const std::filesystem::path& folder,
                    const std::vector<ExperimentIdentity>& identities);
[[nodiscard]] std::vector<ExperimentIdentity> LoadIdentities(const std::filesystem::path& folder);

}  // namespace stepbench
