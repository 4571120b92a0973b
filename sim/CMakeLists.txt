add_library(stepbench_sim STATIC)
stepbench_sources(stepbench_sim)
target_link_libraries(stepbench_sim PUBLIC stepbench_scenes PRIVATE embree hwy::hwy)
