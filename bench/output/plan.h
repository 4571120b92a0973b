#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stepbench {

// All that decides a command's results. Work is resumed only under the same plan, and shards are
// merged only if their plans differ in `local` alone.
struct Plan {
  std::map<std::string, std::string> shared;
  std::map<std::string, std::string> local;  // The shard, and what is particular to a machine.
  // What detectors' commands name. Only files that both plans have are compared, as one that comes
  // or goes is a detector's own note or a flag, not its code.
  std::map<std::string, std::string> files;

  [[nodiscard]] static Plan Load(const std::filesystem::path& file);
  void Save(const std::filesystem::path& file) const;

  [[nodiscard]] bool empty() const { return shared.empty(); }

  // As in "quick: seed was 1, and is now 2", or nothing.
  [[nodiscard]] std::string Difference(const Plan& now) const;
  // As in "quick: seed is 1 here, but 2 there", or nothing.
  [[nodiscard]] std::string SharedDifference(const Plan& there) const;
};

inline constexpr const char* kPlanFile = "plan.json";
inline constexpr const char* kShardsFolder = "shards";  // Of a run on Slurm.

}  // namespace stepbench
