#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

namespace stepbench {

// Runs a shell script when the object is destroyed or this process ends, even by SIGKILL. A script
// that fails is tried once more.
class ExitGuard {
 public:
  // The script finds the arguments as $1, $2 and so on.
  ExitGuard(const std::string& script, const std::vector<std::string>& arguments);
  ~ExitGuard();  // Waits for the script.
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;

 private:
  int lifeline_ = -1;
  pid_t shell_ = 0;
};

// Letters and digits that no other process chooses, for naming what a guard is to clear away.
[[nodiscard]] std::string UniqueToken();

}  // namespace stepbench
