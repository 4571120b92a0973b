add_library(stepbench_core STATIC)
stepbench_sources(stepbench_core)
target_link_libraries(stepbench_core PRIVATE
  Boost::headers nlohmann_json::nlohmann_json opencv_imgcodecs PkgConfig::FFMPEG PNG::PNG TBB::tbb
  tomlplusplus::tomlplusplus yaml-cpp::yaml-cpp)
target_include_directories(stepbench_core SYSTEM PRIVATE ${STEPBENCH_XXHASH_INCLUDE})
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS STEPBENCH_VERSION="${PROJECT_VERSION}")
