#pragma once

#include <span>
#include <string_view>

#include "core/options.h"
#include "detectors/detector.h"

namespace stepbench {

struct DetectorKind {
  std::string_view name;
  std::string_view summary;
  // Declares the options under [detector.NAME]. It must be cheap: load models in `make`.
  DetectorFactory (*configure)(Options options);
  bool built_in = true;  // `RegisterDetector` clears it.
};

// The built-in detectors, and then the registered ones.
[[nodiscard]] std::span<const DetectorKind> DetectorKinds();

// Adds a program's own detector. Call it before anything runs; the texts must last, as literals do.
void RegisterDetector(const DetectorKind& kind);

}  // namespace stepbench
