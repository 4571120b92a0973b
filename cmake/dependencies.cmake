find_package(assimp REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(embree 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs calib3d video videoio ximgproc)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Torch REQUIRED)
# Its one flag names the default string ABI, and would keep the precompiled header from being used.
set_property(TARGET torch PROPERTY INTERFACE_COMPILE_OPTIONS "")
find_package(yaml-cpp REQUIRED)
find_file(STEPBENCH_CHART_JS NAMES chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

if(STEPBENCH_TESTS)
  find_package(benchmark REQUIRED)
  find_package(GTest REQUIRED)
endif()

# LibTorch asks only for the default C++ ABI, but by a macro that would void the precompiled header.
set_property(TARGET torch PROPERTY INTERFACE_COMPILE_OPTIONS "")
