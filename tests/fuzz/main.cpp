// libFuzzer's entry. STEPBENCH_FUZZ_TARGET names the parser.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <tuple>

#include "core/error.h"
#include "core/os/files.h"
#include "tests/fuzz/targets.h"

namespace stepbench {
namespace {

const FuzzTarget& ChosenTarget() {
  const char* variable = std::getenv("STEPBENCH_FUZZ_TARGET");
  const std::string_view name = variable != nullptr ? variable : "";
  const auto found = std::ranges::find(FuzzTargets(), name, &FuzzTarget::name);
  if (found == FuzzTargets().end()) {
    fmt::print(stderr, "STEPBENCH_FUZZ_TARGET must name a folder of tests/fuzz/seeds/.\n");
    std::_Exit(2);
  }
  return *found;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const FuzzTarget& target = ChosenTarget();
  static const TemporaryFolder scratch;
  std::ignore = target.Accepts({data, data + size}, scratch.path());
  return 0;
}

}  // namespace stepbench
