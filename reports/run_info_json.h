#pragma once

// For this folder's source files only, since it shows JSON.

#include "core/json.h"
#include "reports/run_info.h"

namespace stepbench {

void to_json(Json& json, const ExperimentIdentity& identity);
void from_json(const Json& json, ExperimentIdentity& identity);

}  // namespace stepbench
