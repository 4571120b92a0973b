add_executable(example_robot robot.cpp)
target_link_libraries(example_robot PRIVATE stepbench::detectors)
target_precompile_headers(example_robot REUSE_FROM stepbench_common)
add_test(NAME Example.BothDetectorsFindTheStepOnARobot COMMAND example_robot)
set_tests_properties(Example.BothDetectorsFindTheStepOnARobot PROPERTIES
  PASS_REGULAR_EXPRESSION "^A step of 0.04 m, 0.4 m ahead\nA step of 0.04 m, 0.4 m ahead\n$")
if(STEPBENCH_DETECTORS_ONLY)
  return()
endif()

# A detector in a process of its own needs nothing from stepbench.
add_executable(example_detector detector.cpp)
target_link_libraries(example_detector PRIVATE opencv_core opencv_imgcodecs)

add_executable(example_registered registered.cpp)
target_link_libraries(example_registered PRIVATE stepbench::stepbench)
target_precompile_headers(example_registered REUSE_FROM stepbench_common)
