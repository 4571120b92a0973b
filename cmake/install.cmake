include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/stepbench)

function(stepbench_install export)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;HEADERS")
  list(TRANSFORM arg_TARGETS PREPEND stepbench_)
  install(TARGETS ${arg_TARGETS} EXPORT ${export} ARCHIVE COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stepbench)
  install(EXPORT ${export} NAMESPACE stepbench:: DESTINATION ${package_folder} COMPONENT library)
  foreach(header IN LISTS arg_HEADERS)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stepbench/${folder}
      COMPONENT library)
  endforeach()
endfunction()

# The headers named here are the public interface. All others may change with any commit.
stepbench_install(detectors TARGETS common core detectors HEADERS
  core/camera core/error core/frame core/pose core/task core/zone
  core/config/options core/config/settings core/config/value core/os/parallel
  detectors/detector detectors/registry)

write_basic_package_version_file(stepbench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dependencies.cmake cmake/stepbench-config.cmake
  ${PROJECT_BINARY_DIR}/stepbench-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
if(STEPBENCH_DETECTORS_ONLY)
  return()
endif()

stepbench_install(all TARGETS readers scenes sim reports bench HEADERS
  bench/stepbench bench/observer bench/prediction bench/cli/program
  core/io/recording/recording_options
  reports/analysis/approach reports/analysis/drives reports/analysis/min_height
  reports/analysis/statistics reports/analysis/summary reports/analysis/trouble
  reports/analysis/safe_speed
  reports/gate/figures reports/gate/verdict
  reports/records/extra_table reports/records/record reports/records/run_info)

# Suites, weights and report assets are compiled in, so the program is one file.
install(TARGETS stepbench COMPONENT program)
install(FILES README.md CHANGELOG.md TYPE DOC COMPONENT program)
install(DIRECTORY docs examples TYPE DOC COMPONENT program
  PATTERN CMakeLists.txt EXCLUDE PATTERN __pycache__ EXCLUDE)
