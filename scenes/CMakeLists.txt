add_library(stepbench_scenes STATIC)
stepbench_sources(stepbench_scenes)
target_link_libraries(stepbench_scenes PUBLIC stepbench_core)
target_link_libraries(stepbench_scenes PRIVATE assimp::assimp Boost::headers
  nlohmann_json::nlohmann_json opencv_imgcodecs)
stepbench_embed(stepbench_scenes BuiltInImportScripts ${CMAKE_CURRENT_SOURCE_DIR}/import/export_blend.py)
