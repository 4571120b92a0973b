#include "core/version.h"

namespace stepbench {

std::string_view ProgramVersion() { return STEPBENCH_VERSION; }

}  // namespace stepbench
