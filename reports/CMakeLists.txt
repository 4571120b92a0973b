add_library(stepbench_reports STATIC)
stepbench_sources(stepbench_reports *.cpp)
find_file(STEPBENCH_CHART_JS chart.min.js REQUIRED
  PATH_SUFFIXES lib/node_modules/chart.js/dist share/javascript/chart.js)
file(GLOB assets CONFIGURE_DEPENDS assets/*)
stepbench_embed(stepbench_reports ReportAssets ${assets} ${STEPBENCH_CHART_JS})
target_link_libraries(stepbench_reports PUBLIC stepbench_core PRIVATE yaml-cpp::yaml-cpp)
