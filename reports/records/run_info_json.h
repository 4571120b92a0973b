#pragma once

// For source files only, since it shows JSON.

#include "core/io/json.h"
#include "reports/records/run_info.h"

namespace stepbench {

void to_json(Json& json, const ExperimentIdentity& identity);
void from_json(const Json& json, ExperimentIdentity& identity);

}  // namespace stepbench
