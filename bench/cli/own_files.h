#pragma once

// Tells our files from those that a user has put among them.

#include <cstdint>
#include <filesystem>

namespace stepbench {

enum class OwnFiles : std::uint8_t { kAll, kHalfWritten };

// What `WriteFile` leaves when it is killed.
[[nodiscard]] bool IsHalfWrittenFile(const std::filesystem::path& path);

// `result` is a file of ours, or a folder that we made. A folder goes only once it is empty.
void RemoveOwnFiles(const std::filesystem::path& result, OwnFiles which);

}  // namespace stepbench
