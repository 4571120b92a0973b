#include "reports/records/extra_table.h"

#include "core/io/json.h"

namespace stepbench {

void SaveExtraTables(const std::filesystem::path& run, const std::vector<ExtraTable>& tables) {
  Json json = Json::array();
  for (const ExtraTable& table : tables) {
    json.push_back({{"title", table.title},
                    {"rows", table.rows},
                    {"notes", table.notes},
                    {"lead", table.lead}});
  }
  WriteJson(run / kExtraTablesFile, json);
}

std::vector<ExtraTable> LoadExtraTables(const std::filesystem::path& run) {
  std::vector<ExtraTable> tables;
  if (std::filesystem::exists(run / kExtraTablesFile)) {
    ReadJson(run / kExtraTablesFile, [&](const Json& json) {
      for (const Json& table : json) {
        tables.push_back(
            {table.at("title"), table.at("rows"), table.at("notes"), table.value("lead", "")});
      }
    });
  }
  return tables;
}

}  // namespace stepbench
