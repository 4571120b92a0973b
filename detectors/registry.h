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
};

[[nodiscard]] std::span<const DetectorKind> DetectorKinds();

}  // namespace stepbench
