#include "bench/cli/program.h"

int main(int argc, char** argv) { return stepbench::Main(argc, argv); }
