# A user's project, which scripts/test-install builds in both of the ways that the manual gives.
cmake_minimum_required(VERSION 3.25)
project(my_bench LANGUAGES CXX)
enable_testing()

if(STEPBENCH_URL)
  include(FetchContent)
  FetchContent_Declare(stepbench GIT_REPOSITORY ${STEPBENCH_URL} GIT_TAG ${STEPBENCH_TAG})
  FetchContent_MakeAvailable(stepbench)
else()
  find_package(stepbench 0.1 REQUIRED)
endif()

# A copy, so that nothing in the checkout is within reach of the compiler.
configure_file(../../examples/registered.cpp registered.cpp COPYONLY)
add_executable(my_bench ${PROJECT_BINARY_DIR}/registered.cpp)
target_link_libraries(my_bench PRIVATE stepbench::stepbench)

configure_file(../../examples/robot.cpp robot.cpp COPYONLY)
add_executable(my_robot ${PROJECT_BINARY_DIR}/robot.cpp)
target_link_libraries(my_robot PRIVATE stepbench::detectors)
