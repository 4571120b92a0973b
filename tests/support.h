#pragma once

#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/config/options.h"
#include "core/error.h"

namespace stepbench {

// Options as `--set` would give them.
inline Options OptionsOf(const std::vector<std::string>& assignments) {
  return Options(Settings::FromArguments(assignments));
}

// Matches a callable that throws an InputError whose message holds each of the parts.
template <typename... Parts>
auto IsRefusedWith(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

// Names the tests that are run for each entry of a registry.
struct NameOfEntry {
  std::string operator()(const auto& test) const {
    std::string name(test.param.name);
    std::ranges::replace(name, '-', '_');
    return name;
  }
};

// Public recordings, meshes and calibration files, which are not part of the repository.
inline std::filesystem::path PublicData(const std::filesystem::path& name) {
  const char* folder = std::getenv("STEPBENCH_TEST_DATA");
  return std::filesystem::path(folder != nullptr ? folder : STEPBENCH_SOURCE_DIR "/../shared") /
         name;
}

}  // namespace stepbench

#define SKIP_WITHOUT(path)                                                                \
  if (!std::filesystem::exists(path)) {                                                   \
    GTEST_SKIP() << (path) << " is absent; STEPBENCH_TEST_DATA names the data's folder."; \
  }

#define SKIP_WITHOUT_TORCH()                       \
  if (!HasTorch()) {                               \
    GTEST_SKIP() << "This build has no LibTorch."; \
  }
