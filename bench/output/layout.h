#pragma once

// Where each kind of result lies in its folder. Names are relative to that folder.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/os/file_ledger.h"

namespace stepbench {

enum class Layout : std::uint8_t { kRun, kDataset, kPredictions, kFindings, kOneFrame, kReplay };

[[nodiscard]] bool IsInLayout(Layout layout, const std::filesystem::path& name);

// What lies where the layout has a file, whoever put it there, and what `WriteFile` left of such
// files when it was killed.
[[nodiscard]] std::vector<std::filesystem::path> FindInLayout(Layout layout,
                                                              const std::filesystem::path& folder);

// Those that every such result may have, as "records".
[[nodiscard]] std::vector<std::filesystem::path> FixedFolders(Layout layout);

[[nodiscard]] bool IsHalfWrittenFile(const std::filesystem::path& name);

// Whether a file begins as stepbench's of that name do.
[[nodiscard]] bool LooksLikeResult(Layout layout, const std::filesystem::path& folder,
                                   const std::filesystem::path& name);

// Whether a file belongs to a result that the ledger knows nothing of: one that was made before
// there were ledgers, or a sequence that was copied in from another shard.
[[nodiscard]] bool IsInUnlistedResult(Layout layout, const std::filesystem::path& folder,
                                      const std::filesystem::path& name, const FileLedger& ledger);

}  // namespace stepbench
