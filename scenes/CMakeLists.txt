add_library(stepbench_scenes STATIC)
stepbench_sources(stepbench_scenes *.cpp)
target_link_libraries(stepbench_scenes
  PUBLIC stepbench_readers
  PRIVATE assimp::assimp opencv_imgcodecs)
stepbench_embed(stepbench_scenes BuiltInImportScripts ${CMAKE_CURRENT_SOURCE_DIR}/import/export_blend.py)
