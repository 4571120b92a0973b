#pragma once

// Lets a suite name a recipe or a paper's tables, while bench/suite/ includes neither.

#include "bench/suite/suite.h"

namespace stepbench {

// Every registered detector, with what training adds to them, and every table.
[[nodiscard]] Catalogue FullCatalogue();

// `folder` is where a relative path starts.
[[nodiscard]] Suite LoadSuite(const std::string& name_or_path, const Settings& overrides = {},
                              const std::filesystem::path& folder = {});

}  // namespace stepbench
