#include "reports/records/partial_run.h"

#include <algorithm>
#include <sstream>

#include "core/io/json.h"

namespace stepbench {

Shard Shard::Parse(const std::string& text) {
  Shard shard;
  char slash = 0;
  std::istringstream stream(text);
  stream >> shard.index >> slash >> shard.count;
  if (!stream || !stream.eof() || slash != '/' || shard.index < 0 || shard.index >= shard.count) {
    throw InputError(
        "--shard is \"{}\", but must be I/N with I from 0 to N - 1. Four shards are 0/4 to 3/4.",
        text);
  }
  return shard;
}

std::string Shard::Text() const { return fmt::format("{}/{}", index, count); }

void SaveShard(const std::filesystem::path& run, const Shard& shard) {
  if (shard.count > 1) {
    WriteJson(run / kShardFile, {{"shard", shard.Text()}});
  }
}

Shard LoadShard(const std::filesystem::path& run) {
  if (!std::filesystem::exists(run / kShardFile)) {
    return {};
  }
  return ReadJson(run / kShardFile,
                  [](const Json& json) { return Shard::Parse(json.at("shard")); });
}

bool HasFailedFrames(const TrialRecord& record) {
  const auto failed = [](const FrameRecord& frame) { return !frame.failure.empty(); };
  return std::ranges::any_of(record.frames, failed) ||
         std::ranges::any_of(record.control_frames, failed);
}

bool HasFailedTrials(const std::filesystem::path& run) {
  try {
    return std::filesystem::exists(run / "records") &&
           std::ranges::any_of(LoadRecords(run), HasFailedFrames);
  } catch (const InputError&) {
    return true;
  }
}

}  // namespace stepbench
