#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace stepbench {

// Each experiment's name, and its effective settings as TOML.
using SuiteText = std::vector<std::pair<std::string, std::string>>;

// Writes suite.toml and suite/, from which the same run can be made again.
void SaveSuiteInRun(const std::filesystem::path& run, const SuiteText& text);

// In a dataset it is one file, because every folder there is a sequence.
void SaveSuiteInDataset(const std::filesystem::path& dataset, const SuiteText& text);

// Empty if the dataset has none.
[[nodiscard]] SuiteText SuiteOfDataset(const std::filesystem::path& dataset);

}  // namespace stepbench
