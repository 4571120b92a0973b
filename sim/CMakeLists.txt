add_library(stepbench_sim STATIC)
stepbench_sources(stepbench_sim *.cpp)
target_link_libraries(stepbench_sim PUBLIC stepbench_scenes PRIVATE embree hwy::hwy opencv_calib3d)
stepbench_embed(stepbench_sim BuiltInCyclesScripts ${CMAKE_CURRENT_SOURCE_DIR}/cycles/cycles_server.py)
