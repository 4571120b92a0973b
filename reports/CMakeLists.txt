add_library(stepbench_reports STATIC)
stepbench_sources(stepbench_reports)
file(GLOB assets CONFIGURE_DEPENDS assets/*)
stepbench_embed(stepbench_reports ReportAssets ${assets} ${STEPBENCH_CHART_JS})
target_link_libraries(stepbench_reports
  PUBLIC stepbench_core
  PRIVATE nlohmann_json::nlohmann_json yaml-cpp)
