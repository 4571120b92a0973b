#pragma once

#include <fstream>
#include <thread>

#include "core/os/subprocess.h"
#include "tests/support.h"

namespace stepbench {

// Matches a callable that throws a SubprocessError whose message holds each of the parts.
template <typename... Parts>
auto FailsWith(const Parts&... parts) {
  return testing::ThrowsMessage<SubprocessError>(testing::AllOf(testing::HasSubstr(parts)...));
}

// Waits for the processes whose ids a file lists. An orphan may stay a zombie in a container.
inline bool AllEnd(const std::filesystem::path& list) {
  const auto runs = [](const std::string& id) {
    std::string status;
    std::getline(std::ifstream("/proc/" + id + "/stat"), status);
    return !status.empty() && status.find(") Z ") == std::string::npos;
  };
  const Deadline deadline(30);
  std::ifstream ids(list);
  int count = 0;
  for (std::string id; ids >> id; ++count) {
    while (runs(id) && !deadline.Passed()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
  return count > 0 && !deadline.Passed();
}

}  // namespace stepbench

#define SKIP_WITHOUT_BLENDER()                                                 \
  if (!FindProgram("blender")) {                                               \
    GTEST_SKIP() << "Blender is absent; `scripts/setup blender` installs it."; \
  }
