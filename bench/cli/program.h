#pragma once

namespace stepbench {

// All of `main`, for stepbench and for a program that registers its own detectors first.
[[nodiscard]] int Main(int argc, char** argv);

}  // namespace stepbench
