# What the static libraries link. Installed too, and read by find_package(stepbench).
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS calib3d core imgproc imgcodecs video ximgproc)
find_package(TBB REQUIRED)

if(NOT STEPBENCH_DETECTORS_ONLY)
  find_package(assimp REQUIRED)
  find_package(embree REQUIRED)
  find_package(PNG REQUIRED)
  find_package(yaml-cpp REQUIRED)
  if(NOT TARGET yaml-cpp::yaml-cpp) # Its name since 0.8.
    add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
    target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
  endif()
endif()
