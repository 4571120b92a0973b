# Everything that builds stepbench, for any x86-64 Linux and without root. See docs/install.md.
name: stepbench
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools. npm, from nodejs, fetches Chart.js.
  - ccache=4.14
  - cmake=4.4
  - gcc=15.3
  - gxx=15.3
  - ninja=1.13
  - nodejs=24
  - pkg-config=0.29
  - python=3.14
  # Libraries
  - assimp=6.0
  - cli11=2.7
  - eigen=5.0
  - embree=4.4
  - ffmpeg # The version that libopencv was built with.
  - fmt=12.2
  - libboost-devel=1.91
  - libhwy=1.4
  - libopencv=4.13.*=headless*
  - libpng=1.6
  - libtorch=2.8.*=cpu*
  - nlohmann_json=3.12
  - tbb-devel=2023.1
  - tomlplusplus=3.3
  - xxhash=0.8
  - yaml-cpp=0.8
  - zlib=1.3 # libpng needs its headers.
  # Tests
  - actionlint=1.7
  - benchmark=1.9
  - gmock=1.17
  - gtest=1.17
