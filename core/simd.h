#pragma once

// A `_simd.cpp` file includes this before Highway. It is then compiled for AVX-512, AVX2 or NEON,
// and plain C++, and the best of those is chosen when it runs. The other targets are left out:
// they would lengthen the build, and SVE's vectors cannot be kept in arrays.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
