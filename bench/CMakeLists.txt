add_library(stepbench_bench STATIC)
add_library(stepbench::stepbench ALIAS stepbench_bench)
stepbench_sources(stepbench_bench EXCLUDE "micro/|cli/main.cpp")
target_link_libraries(stepbench_bench
  PUBLIC stepbench_sim stepbench_detectors stepbench_reports
  PRIVATE CLI11::CLI11 hwy::hwy nlohmann_json::nlohmann_json)

file(GLOB suites CONFIGURE_DEPENDS suites/*.toml)
stepbench_embed(stepbench_bench BuiltInSuites ${suites})
file(GLOB recipes CONFIGURE_DEPENDS training/recipes/*.toml)
stepbench_embed(stepbench_bench BuiltInRecipes ${recipes})

add_executable(stepbench cli/main.cpp)
target_link_libraries(stepbench PRIVATE stepbench_bench)

if(STEPBENCH_TESTS)
  file(GLOB micro CONFIGURE_DEPENDS micro/*.cpp)
  add_executable(stepbench_micro ${micro})
  target_link_libraries(stepbench_micro PRIVATE stepbench_bench benchmark::benchmark embree hwy::hwy)
  set_source_files_properties(micro/peak_simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  find_library(STEPBENCH_OSMESA OSMesa)
  find_path(STEPBENCH_OSMESA_INCLUDE GL/osmesa.h)
  if(STEPBENCH_OSMESA AND STEPBENCH_OSMESA_INCLUDE AND NOT STEPBENCH_CONDA)
    target_sources(stepbench_micro PRIVATE micro/opengl/llvmpipe.cpp micro/opengl/rasteriser.cpp)
    target_include_directories(stepbench_micro SYSTEM PRIVATE ${STEPBENCH_OSMESA_INCLUDE})
    target_link_libraries(stepbench_micro PRIVATE ${STEPBENCH_OSMESA})
  endif()
  target_precompile_headers(stepbench_micro REUSE_FROM stepbench_common)
endif()
