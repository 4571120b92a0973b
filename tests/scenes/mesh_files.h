#pragma once

#include <string>

#include "core/os/files.h"
#include "tests/support.h"

namespace stepbench {

// Writes a file that lasts as long as the test program.
inline std::string WriteTestFile(const std::string& name, std::string_view bytes) {
  static const TemporaryFolder folder;
  WriteFile(folder / name, bytes);
  return folder / name;
}

// An OBJ's y is up, so this is 2 units wide, 1 deep and 4 high.
inline constexpr std::string_view kPyramidObj =
    "v 0 0 0\nv 2 0 0\nv 2 0 1\nv 0 0 1\nv 1 4 0.5\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n";

inline const std::string& PyramidFile() {
  static const std::string file = WriteTestFile("pyramid.OBJ", kPyramidObj);
  return file;
}

}  // namespace stepbench
