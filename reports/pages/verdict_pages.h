#pragma once

#include <string>
#include <vector>

#include "reports/gate/verdict.h"

namespace stepbench {

struct WorseFrame {
  std::string caption;
  std::string base_jpeg;  // Either is empty if it could not be drawn.
  std::string next_jpeg;
  std::vector<std::string> replay;  // The words of a command, if there is one.
};

[[nodiscard]] std::string VerdictText(const Verdict& verdict);
[[nodiscard]] std::string VerdictMarkdown(const Verdict& verdict);
[[nodiscard]] std::string VerdictJunit(const Verdict& verdict);

// One page that needs no other file, and has no script.
[[nodiscard]] std::string VerdictHtml(const Verdict& verdict,
                                      const std::vector<WorseFrame>& frames);

}  // namespace stepbench
