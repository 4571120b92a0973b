#pragma once

// A run that holds only some of its suite's records: a shard, or one that was stopped.

#include <filesystem>
#include <optional>
#include <string>

#include "reports/records/record.h"

namespace stepbench {

struct Shard {
  int index = 0;
  int count = 1;

  [[nodiscard]] static Shard Parse(const std::string& text);  // From "I/N".
  [[nodiscard]] std::string Text() const;
};

inline constexpr const char* kShardFile = "shard.json";

// A whole run is shard 0/1, and has no file to say so.
void SaveShard(const std::filesystem::path& run, const Shard& shard);
[[nodiscard]] Shard LoadShard(const std::filesystem::path& run);

// A record's places in its suite.
struct RecordPlace {
  int experiment = 0;
  int detector = 0;
  int condition = 0;
  int trial = 0;
};

// None if it is absent or damaged, as a power cut may leave it.
[[nodiscard]] std::optional<TrialRecord> FindRecord(const std::filesystem::path& run,
                                                    const RecordPlace& place);

[[nodiscard]] bool HasFailedFrames(const TrialRecord& record);

// Whether a detector failed in any record of a run, or a record is damaged.
[[nodiscard]] bool HasFailedTrials(const std::filesystem::path& run);

}  // namespace stepbench
