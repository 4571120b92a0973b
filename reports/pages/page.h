#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace stepbench {

// A file of reports/assets/.
[[nodiscard]] std::string_view ReportAsset(std::string_view name);

// `type` is "png" or "jpeg".
[[nodiscard]] std::string ImageUrl(std::string_view bytes, std::string_view type);

// A page in the report's style that needs no script. `body` is markup, and `title` is text.
[[nodiscard]] std::string PageAround(std::string_view title, const std::string& body);

// The same around an asset, whose fields the `fmt::arg`s fill.
[[nodiscard]] std::string PlainPage(std::string_view asset, std::string_view title,
                                    const auto&... fields) {
  return PageAround(title, fmt::format(fmt::runtime(ReportAsset(asset)), fields...));
}

}  // namespace stepbench
