#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/config/settings.h"
#include "core/resource.h"

namespace stepbench {

// The files of bench/suites/. Each begins with a line of comment that says what it is for.
[[nodiscard]] std::vector<Resource> BuiltInSuites();
// Those of bench/suites/parts/, which other suites and recipes name. They can be run too.
[[nodiscard]] std::vector<Resource> BuiltInSuiteParts();

// A TOML file, or else a built-in one by its name without ".toml".
struct SettingsFile {
  std::string name;
  std::filesystem::path path;  // Empty if built in.
  Settings settings;
};

// `folder` is where a relative path starts; `kind` names the built-ins in an error message.
[[nodiscard]] SettingsFile OpenSettingsFile(const std::string& name_or_path,
                                            const std::filesystem::path& folder,
                                            const std::vector<Resource>& built_in,
                                            std::string_view kind);

[[nodiscard]] SettingsFile OpenSuiteFile(const std::string& name_or_path,
                                         const std::filesystem::path& folder = {});

// One entry for each experiment: the suite itself, or those that it includes. A suite's settings
// override those of the suites that it includes, and `overrides` override them all.
[[nodiscard]] std::vector<SettingsFile> ExpandSuite(const SettingsFile& suite,
                                                    const Settings& overrides);

}  // namespace stepbench
