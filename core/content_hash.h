#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stepbench {

// Sixteen hexadecimal digits of XXH3, which is the same on every machine.
[[nodiscard]] std::string ContentHash(std::string_view bytes);

// The same of a file's bytes, which need not fit in memory.
[[nodiscard]] std::string FileHash(const std::filesystem::path& file);

}  // namespace stepbench
