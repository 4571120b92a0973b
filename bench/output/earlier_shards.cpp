#include "bench/output/earlier_shards.h"

#include <list>
#include <regex>
#include <vector>

#include "bench/output/output_folder.h"
#include "reports/records/run_info.h"

namespace stepbench {

namespace fs = std::filesystem;

void RemoveEarlierShards(const OutputOptions& run) {
  static const std::regex log_name(R"(shard-(\d+)\.log)");
  const fs::path folder = run.path / kShardsFolder;
  std::list<OutputFolder> shards;
  std::vector<fs::path> leftovers;
  std::error_code ignored;
  for (const fs::path& log : fs::directory_iterator(folder, ignored)) {
    const std::string name = log.filename();
    std::smatch match;
    if (!run.force || !std::regex_match(name, match, log_name)) {
      continue;
    }
    const fs::path shard = folder / match.str(1);
    if (fs::exists(shard / kRunInfoFile) || IsUnfinished(shard)) {
      shards.emplace_back(OutputOptions{shard, run.force, run.inputs}, Results());
      leftovers.insert(leftovers.end(), {log, shard / kLedgerFile, shard, folder});
    }
  }
  for (OutputFolder& shard : shards) {
    shard.Start();
    shard.MarkFinished();
  }
  for (const fs::path& path : leftovers) {
    fs::remove(path, ignored);  // A folder goes only once it is empty.
  }
}

}  // namespace stepbench
