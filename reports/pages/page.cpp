#include "reports/pages/page.h"

#include <yaml-cpp/binary.h>

#include "core/resource.h"
#include "reports/pages/escape.h"

namespace stepbench {

std::vector<Resource> ReportAssets();  // Defined by stepbench_embed.

std::string_view ReportAsset(std::string_view name) {
  return FindResource(ReportAssets(), name).value();
}

std::string ImageUrl(std::string_view bytes, std::string_view type) {
  return fmt::format(
      "data:image/{};base64,{}", type,
      YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string PageAround(std::string_view title, const std::string& body) {
  return fmt::format(fmt::runtime(ReportAsset("plain.html")), fmt::arg("title", MarkupText(title)),
                     fmt::arg("style", ReportAsset("report.css")), fmt::arg("body", body));
}

}  // namespace stepbench
