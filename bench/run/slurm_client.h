#pragma once

#include <string>
#include <vector>

namespace stepbench {

inline constexpr double kSlurmPatienceS = 600;

struct SlurmAnswer {
  bool fine = false;
  std::vector<std::string> lines;
  std::string complaint;
};

[[nodiscard]] SlurmAnswer AskSlurm(const std::vector<std::string>& command);

// Words Slurm's commands so that they reach the jobs which `sbatch` submits with some options.
class SlurmClient {
 public:
  explicit SlurmClient(const std::vector<std::string>& sbatch_options);

  // For the same clusters, and free of the filters that SQUEUE_ and SCANCEL_ variables set.
  [[nodiscard]] std::vector<std::string> Command(const std::string& program,
                                                 const std::vector<std::string>& arguments) const;

  // Refuses a machine without Slurm, and more jobs than the cluster takes in one array.
  void RequireArrayOf(int jobs) const;

 private:
  [[nodiscard]] int MaxArraySize() const;

  std::string clusters_;  // Empty for the local one.
};

}  // namespace stepbench
