cmake_minimum_required(VERSION 3.25)
project(stepbench VERSION 0.1.0 LANGUAGES C CXX)

option(STEPBENCH_TESTS "Build the tests, the examples and the micro-benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(scenes)
add_subdirectory(sim)
add_subdirectory(detectors)
add_subdirectory(reports)
add_subdirectory(bench)

if(STEPBENCH_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
