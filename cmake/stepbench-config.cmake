# Defines stepbench::detectors and, unless COMPONENTS names that alone, stepbench::stepbench. The
# libraries are static, so whoever links them needs theirs.
if(stepbench_FIND_COMPONENTS STREQUAL "detectors" OR NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/all.cmake)
  set(STEPBENCH_DETECTORS_ONLY ON)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/detectors.cmake)
if(NOT STEPBENCH_DETECTORS_ONLY)
  include(${CMAKE_CURRENT_LIST_DIR}/all.cmake)
endif()
