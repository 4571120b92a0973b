#pragma once

#include <string_view>

namespace stepbench {

[[nodiscard]] std::string_view ProgramVersion();

}  // namespace stepbench
