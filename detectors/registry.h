#pragma once

#include <span>
#include <string_view>

#include "core/config/options.h"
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

// One detector, for use outside the benchmark. Options are as `stepbench list keys` names them
// under detector.NAME, such as "min_height_m=0.02". Throws InputError for any that is wrong.
[[nodiscard]] std::unique_ptr<Detector> MakeDetector(std::string_view name,
                                                     const std::vector<std::string>& options = {});

}  // namespace stepbench
