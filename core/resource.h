#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace stepbench {

// A file compiled into the program by `stepbench_embed`, so that it runs from any folder.
struct Resource {
  std::string_view name;
  std::string_view bytes;
};

[[nodiscard]] inline std::optional<std::string_view> FindResource(
    const std::vector<Resource>& resources, std::string_view name) {
  const auto found = std::ranges::find(resources, name, &Resource::name);
  return found == resources.end() ? std::nullopt : std::optional(found->bytes);
}

}  // namespace stepbench
