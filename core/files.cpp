#include "core/files.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>

#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

std::string ReadFile(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path)) {
    throw InputError("cannot read {}: {}. Check the path.", path.string(),
                     std::strerror(file ? EISDIR : errno));
  }
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

void WriteFile(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;  // Opening the file reports the same cause.
  fs::create_directories(path.parent_path(), ignored);
  const fs::path partial = fs::path(path) += ".partial";
  std::ofstream file(partial, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) {
    const int cause = errno;
    fs::remove(partial, ignored);
    throw InputError("cannot write {}: {}. Choose a place that is writable and has room.",
                     path.string(), std::strerror(cause));
  }
  fs::rename(partial, path);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "stepbench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw InputError("cannot make {}: {}. Set TMPDIR to a writable folder.", name,
                     std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace stepbench
