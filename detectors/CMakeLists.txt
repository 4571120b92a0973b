add_library(stepbench_detectors STATIC)
add_library(stepbench::detectors ALIAS stepbench_detectors)
set_target_properties(stepbench_detectors PROPERTIES EXPORT_NAME detectors)
stepbench_sources(stepbench_detectors *.cpp EXCLUDE torch/)
target_link_libraries(stepbench_detectors
  PUBLIC stepbench_core
  PRIVATE hwy::hwy opencv_video opencv_ximgproc)

file(GLOB weights CONFIGURE_DEPENDS patch_cnn/weights/*.weights)
stepbench_embed(stepbench_detectors BuiltInWeights ${weights})
stepbench_embed(stepbench_detectors BuiltInMaskWeights
  ${CMAKE_CURRENT_SOURCE_DIR}/ground_mask/weights/ground-mask.weights)

if(STEPBENCH_DETECTORS_ONLY)
  stepbench_embed(stepbench_detectors TorchModule)
  return()
endif()

find_package(Torch REQUIRED GLOBAL)
# LibTorch asks only for the default C++ ABI, but by a macro that would void the precompiled header.
set_property(TARGET torch PROPERTY INTERFACE_COMPILE_OPTIONS "")
add_library(stepbench_torch MODULE)
stepbench_sources(stepbench_torch
  torch/*.cpp common/adam.cpp ground_mask/mask_weights.cpp patch_cnn/weights.cpp)
target_link_libraries(stepbench_torch PRIVATE stepbench_core hwy::hwy torch)
stepbench_embed_module(stepbench_detectors TorchModule stepbench_torch)
