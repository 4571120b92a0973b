#pragma once

#include "core/io/json.h"
#include "sim/course.h"

namespace stepbench {

[[nodiscard]] Json CourseToJson(const Course& course);
[[nodiscard]] Course CourseFromJson(const Json& json);

}  // namespace stepbench
