cmake_minimum_required(VERSION 3.25)
project(stepbench VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Simulator and benchmark for step and obstacle detectors")

option(STEPBENCH_TESTS "Build the tests, the examples and the micro-benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_INSTALL "Install the program, the libraries and the headers" ${PROJECT_IS_TOP_LEVEL})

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

if(STEPBENCH_INSTALL)
  include(cmake/install.cmake)
endif()
if(STEPBENCH_INSTALL AND PROJECT_IS_TOP_LEVEL AND NOT STEPBENCH_CONDA)
  include(cmake/package.cmake)
endif()
