#include "core/os/module.h"

#include <cstring>
#include <stdexcept>

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

namespace stepbench {

const void* LoadModule(const Resource& module, const char* symbol) {
  // It stays open, since the loader would take a second module at the same path for the first.
  const int file = memfd_create(symbol, MFD_CLOEXEC);
  if (write(file, module.bytes.data(), module.bytes.size()) != std::ssize(module.bytes)) {
    throw std::runtime_error(
        fmt::format("cannot unpack {}: {}.", module.name, std::strerror(errno)));
  }
  void* const library = dlopen(fmt::format("/proc/self/fd/{}", file).c_str(), RTLD_NOW);
  const void* const address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) {
    throw std::runtime_error(fmt::format("cannot load {}: {}. Install the library that it needs.",
                                         module.name, dlerror()));
  }
  return address;
}

}  // namespace stepbench
