# Suites, weights and report assets are compiled in, so the program is one file.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS stepbench COMPONENT program)
install(FILES README.md TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC COMPONENT program
  PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)

set(layers core scenes sim detectors reports bench)
list(TRANSFORM layers PREPEND stepbench_ OUTPUT_VARIABLE libraries)
set_target_properties(stepbench_bench PROPERTIES EXPORT_NAME stepbench)
install(TARGETS stepbench_common ${libraries} EXPORT stepbench
  ARCHIVE COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stepbench)

file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
  core/*.h scenes/*.h sim/*.h detectors/*.h reports/*.h bench/*.h)
list(FILTER headers EXCLUDE REGEX "json\\.h$|^sim/embree/|/file_materials\\.h$|^bench/micro/")
foreach(header IN LISTS headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stepbench/${folder}
    COMPONENT library)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stepbench)
install(EXPORT stepbench NAMESPACE stepbench:: FILE stepbench-targets.cmake
  DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(stepbench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dependencies.cmake cmake/stepbench-config.cmake
  ${PROJECT_BINARY_DIR}/stepbench-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
