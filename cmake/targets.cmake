set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno
  -fPIC -fno-semantic-interposition)

# Libraries that are all headers, and that no public header shows.
set(headers nlohmann/json.hpp toml++/toml.h xxhash.h)
if(NOT STEPBENCH_DETECTORS_ONLY)
  list(APPEND headers boost/version.hpp CLI/CLI.hpp)
endif()
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER STEPBENCH_INCLUDE_${header} folder)
  find_path(${folder} ${header} REQUIRED)
  include_directories(SYSTEM ${${folder}})
endforeach()

find_program(STEPBENCH_CCACHE ccache)
if(STEPBENCH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The base folder lets checkouts share a cache. Without the sloppiness, ccache refuses every file
  # that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros ${STEPBENCH_CCACHE})
endif()
find_program(STEPBENCH_MOLD mold)
if(STEPBENCH_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# The libraries that public headers expose, parsed once for the whole build.
add_library(stepbench_common OBJECT ${PROJECT_SOURCE_DIR}/cmake/common.cpp)
target_include_directories(stepbench_common PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(stepbench_common PUBLIC cxx_std_20)
target_link_libraries(stepbench_common PUBLIC Eigen3::Eigen fmt::fmt opencv_core opencv_imgproc)
target_precompile_headers(stepbench_common PRIVATE
  <algorithm> <filesystem> <functional> <map> <optional> <ranges> <variant>
  <Eigen/Geometry> <fmt/format.h> <opencv2/imgproc.hpp>)
if(fmt_VERSION VERSION_GREATER_EQUAL 11) # fmt::join has left format.h.
  target_precompile_headers(stepbench_common PRIVATE <fmt/ranges.h>)
endif()

# Gives `target` the source files that match the patterns, less those whose path starts as `EXCLUDE`.
function(stepbench_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_UNPARSED_ARGUMENTS})
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${CMAKE_CURRENT_SOURCE_DIR}/(${arg_EXCLUDE})")
  endif()
  target_sources(${target} PRIVATE ${sources})
  target_link_libraries(${target} PUBLIC stepbench_common)
  target_precompile_headers(${target} REUSE_FROM stepbench_common)
  # Highway compiles these once for each instruction set, by including them in themselves.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # The checks left out take each vector's address, which moves it from a register to the stack and
  # slows a kernel a hundredfold. Every access to a buffer is still checked.
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS
      -O3 -fno-sanitize-address-use-after-scope
      -fno-sanitize=null,alignment,object-size,pointer-overflow,bounds
      --param=asan-instrumentation-with-call-threshold=100000)
  endif()
endfunction()

# Compiles files into `target`, and defines `std::vector<Resource> <function>()` to list them.
function(stepbench_embed target function)
  set(assembly "")
  set(entries "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "stepbench_${function}_${name}" symbol)
    string(APPEND assembly
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end: .popsection)\");\n"
      # Unless they are hidden, Arm's linker gives both labels the address of their section.
      "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT
    "#include \"core/resource.h\"\n${assembly}namespace stepbench {\nstd::vector<Resource> ${function}() { return {\n${entries}}; }\n}\n")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES
    OBJECT_DEPENDS "${ARGN}" SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Compiles a MODULE library into `target`, for `LoadModule`.
function(stepbench_embed_module target function module)
  set_target_properties(${module} PROPERTIES
    PREFIX "" DEBUG_POSTFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
  add_dependencies(${target} ${module})
  stepbench_embed(${target} ${function} ${CMAKE_CURRENT_BINARY_DIR}/${module}.so)
endfunction()
