# A detector in a process of its own needs nothing from stepbench.
add_executable(example_detector detector.cpp)
target_link_libraries(example_detector PRIVATE
  nlohmann_json::nlohmann_json opencv_core opencv_imgcodecs)

add_executable(example_registered registered.cpp)
target_link_libraries(example_registered PRIVATE stepbench::stepbench)
target_precompile_headers(example_registered REUSE_FROM stepbench_common)
