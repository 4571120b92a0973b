add_library(stepbench_detectors STATIC)
stepbench_sources(stepbench_detectors)
target_link_libraries(stepbench_detectors
  PUBLIC stepbench_core
  PRIVATE hwy::hwy nlohmann_json::nlohmann_json opencv_video opencv_ximgproc TBB::tbb torch)

file(GLOB weights CONFIGURE_DEPENDS */weights/*.weights)
stepbench_embed(stepbench_detectors BuiltInWeights ${weights})
