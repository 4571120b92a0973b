cmake_minimum_required(VERSION 3.25)
project(stepbench VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Simulator and benchmark for step and obstacle detectors")

option(STEPBENCH_TESTS "Build the tests, the examples and the micro-benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_INSTALL "Install the program, the libraries and the headers" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_DETECTORS_ONLY "Build only stepbench::detectors, as for a robot" OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

set(layers core detectors)
if(NOT STEPBENCH_DETECTORS_ONLY)
  list(APPEND layers scenes sim reports bench)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(${layer})
endforeach()

if(STEPBENCH_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

if(STEPBENCH_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL AND NOT STEPBENCH_CONDA AND NOT STEPBENCH_DETECTORS_ONLY)
    include(cmake/package.cmake)
  endif()
endif()
