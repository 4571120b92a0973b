add_library(stepbench_detectors STATIC)
stepbench_sources(stepbench_detectors)
target_link_libraries(stepbench_detectors
  PUBLIC stepbench_core
  PRIVATE hwy::hwy nlohmann_json::nlohmann_json opencv_video opencv_ximgproc torch)
# LibTorch asks only for the default C++ ABI, but by a macro that would void the precompiled header.
set_property(TARGET torch PROPERTY INTERFACE_COMPILE_OPTIONS "")

file(GLOB weights CONFIGURE_DEPENDS */weights/*.weights)
stepbench_embed(stepbench_detectors BuiltInWeights ${weights})
