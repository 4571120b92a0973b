find_package(GTest REQUIRED)
include(GoogleTest)

# One test program for each folder, linked to that folder's library alone.
if(STEPBENCH_DETECTORS_ONLY)
  set(layers detectors)
endif()
foreach(folder IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE stepbench_${folder} GTest::gmock_main TBB::tbb)
  target_precompile_headers(${folder}_tests REUSE_FROM stepbench_common)
  target_compile_definitions(${folder}_tests PRIVATE STEPBENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13) # Later ones would then skip the precompiled header.
    target_compile_options(${folder}_tests PRIVATE -O1)
  endif()
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endforeach()
if(STEPBENCH_DETECTORS_ONLY)
  return()
endif()

# Tests make their own videos and paletted masks, and check the lens models against OpenCV's.
target_link_libraries(core_tests PRIVATE
  stepbench_readers opencv_calib3d opencv_videoio PkgConfig::FFMPEG PNG::PNG)
target_link_libraries(bench_tests PRIVATE opencv_videoio)
add_dependencies(bench_tests stepbench example_detector example_registered)
add_subdirectory(fuzz)
