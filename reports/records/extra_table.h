#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stepbench {

// A table that a suite asks for beside the usual ones, such as one of a paper's.
struct ExtraTable {
  std::string title;
  std::vector<std::vector<std::string>> rows;  // The first holds the headings.
  std::vector<std::string> notes;
  std::string lead;  // If the table is a run's answer: the sentence that the report opens with.
};

inline constexpr const char* kExtraTablesFile = "tables.json";

void SaveExtraTables(const std::filesystem::path& run, const std::vector<ExtraTable>& tables);
[[nodiscard]] std::vector<ExtraTable> LoadExtraTables(const std::filesystem::path& run);

}  // namespace stepbench
