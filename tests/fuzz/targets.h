#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace stepbench {

// One of our parsers. Its samples are in tests/fuzz/seeds/NAME/.
struct FuzzTarget {
  std::string_view name;
  void (*parse)(const std::string& bytes, const std::filesystem::path& scratch);

  // False if the parser refuses the bytes as it should. Any other exception is let through.
  [[nodiscard]] bool Accepts(const std::string& bytes, const std::filesystem::path& scratch) const;
};

[[nodiscard]] std::span<const FuzzTarget> FuzzTargets();

}  // namespace stepbench
