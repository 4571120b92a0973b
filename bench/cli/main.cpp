#include <cstdio>
#include <cstdlib>

#include "bench/cli/program.h"

int main(int argc, char** argv) {
  const int status = stepbench::Main(argc, argv);
  // Unloading the libraries takes a while, in which a kill would make a finished run look killed.
  std::fflush(nullptr);
  std::quick_exit(status);
}
