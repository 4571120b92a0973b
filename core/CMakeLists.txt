add_library(stepbench_core STATIC)
stepbench_sources(stepbench_core *.cpp EXCLUDE "io/(calibration/|recording/|table_file)")
target_link_libraries(stepbench_core PRIVATE opencv_imgcodecs TBB::tbb ${CMAKE_DL_LIBS})
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS STEPBENCH_VERSION="${PROJECT_VERSION}")
if(STEPBENCH_DETECTORS_ONLY)
  return()
endif()

# What a robot has no need of: the readers of users' files.
add_library(stepbench_readers STATIC)
stepbench_sources(stepbench_readers io/calibration/*.cpp io/recording/*.cpp io/table_file.cpp
  EXCLUDE io/recording/ffmpeg_module)
target_link_libraries(stepbench_readers PUBLIC stepbench_core PRIVATE PNG::PNG yaml-cpp::yaml-cpp)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET GLOBAL libavcodec libavformat libavutil libswscale)
add_library(stepbench_ffmpeg MODULE)
stepbench_sources(stepbench_ffmpeg io/recording/ffmpeg_module.cpp)
target_link_libraries(stepbench_ffmpeg PRIVATE PkgConfig::FFMPEG)
stepbench_embed_module(stepbench_readers VideoModule stepbench_ffmpeg)
