#include "core/os/content_hash.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/error.h"

namespace stepbench {

std::string ContentHash(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string FileHash(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) {
    throw InputError("cannot read {}: {}. Check the path.", file.string(), std::strerror(errno));
  }
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (std::array<char, 1 << 16> block{}; stream;) {
    stream.read(block.data(), block.size());
    XXH3_64bits_update(&state, block.data(), stream.gcount());
  }
  return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

}  // namespace stepbench
