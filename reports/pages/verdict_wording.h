#pragma once

// What every form of a verdict says. Nothing here is escaped.

#include <string>
#include <vector>

#include "reports/gate/verdict.h"

namespace stepbench {

struct VerdictSection {
  Finding finding = Finding::kPassed;
  std::string title;
  std::vector<std::vector<std::string>> rows;  // The first holds the headings.
};

[[nodiscard]] std::string VerdictHeadline(const Verdict& verdict);

// The checks by their findings, failures first. Rows beyond `most_rows` are only counted.
[[nodiscard]] std::vector<VerdictSection> VerdictSections(const Verdict& verdict, int most_rows);

// The problems, and then the notes.
[[nodiscard]] std::vector<std::string> VerdictRemarks(const Verdict& verdict);

}  // namespace stepbench
