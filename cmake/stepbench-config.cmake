# Defines stepbench::stepbench. The libraries are static, so whoever links them needs theirs.
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/stepbench-targets.cmake)
