#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stepbench {

// Sixteen hexadecimal digits of XXH3, which is the same on every machine.
[[nodiscard]] std::string ContentHash(std::string_view bytes);

// The same of a file's bytes, which need not fit in memory.
[[nodiscard]] std::string FileHash(const std::filesystem::path& file);

// "a file with checksum ...", which stands for it where two runs are compared.
[[nodiscard]] inline std::string ChecksumText(const std::filesystem::path& file) {
  return "a file with checksum " + FileHash(file);
}

}  // namespace stepbench
