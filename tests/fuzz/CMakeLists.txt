# Every build compiles the targets, because the tests replay their seeds.
add_library(stepbench_fuzz_targets OBJECT targets.cpp)
target_link_libraries(stepbench_fuzz_targets PRIVATE stepbench_common)
target_link_libraries(bench_tests PRIVATE stepbench_fuzz_targets)

# Only the `fuzz` preset links this, but clang-tidy reads it from any.
add_library(stepbench_fuzz_main OBJECT EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(stepbench_fuzz_main PRIVATE stepbench_common)

if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  # Clang cannot parse LibTorch's headers, so these two folders give only their parsers. The simulator,
  # which only the writing of a dataset calls, is left unresolved.
  set(parsers
    bench/dataset/dataset.cpp bench/hosts/detector_list.cpp bench/hosts/exec/protocol.cpp
    bench/scoring/saved_masks.cpp bench/suite/suite_file.cpp bench/suite/sweep.cpp
    detectors/ground_mask/mask_weights.cpp detectors/patch_cnn/weights.cpp)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(stepbench_fuzz ${parsers})
  file(GLOB suites ${PROJECT_SOURCE_DIR}/bench/suites/*.toml)
  stepbench_embed(stepbench_fuzz BuiltInSuites ${suites})
  file(GLOB parts ${PROJECT_SOURCE_DIR}/bench/suites/parts/*.toml)
  stepbench_embed(stepbench_fuzz BuiltInSuiteParts ${parts})
  target_link_libraries(stepbench_fuzz PRIVATE
    stepbench_fuzz_main stepbench_fuzz_targets stepbench_readers stepbench_reports)
  target_link_options(stepbench_fuzz PRIVATE -fsanitize=fuzzer LINKER:--unresolved-symbols=ignore-all)
endif()
