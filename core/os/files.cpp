#include "core/os/files.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "core/error.h"
#include "core/os/exit_guard.h"
#include "core/os/file_ledger.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

const std::string& ProcessToken() {
  static const std::string token = UniqueToken();
  return token;
}

// Returns 0, or why it failed.
int WriteBytes(const fs::path& path, std::string_view bytes) {
  errno = EIO;
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? 0 : errno;
}

[[noreturn]] void RefuseWrite(const fs::path& path, int cause) {
  const std::string what = fmt::format("cannot write {}: {}.", path.string(), std::strerror(cause));
  if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
    throw std::runtime_error(what + " Make room, and give the command again.");
  }
  throw InputError("{} Choose a place that is writable.", what);
}

}  // namespace

std::string LowerExtension(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return extension;
}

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
  std::error_code error;
  if (fs::is_other(path, error)) {  // A device or a pipe must not be replaced.
    if (const int cause = WriteBytes(path, bytes); cause != 0) {
      RefuseWrite(path, cause);
    }
    return;
  }
  if (const int cause = FileLedger::BeforeWriting(path, bytes); cause != 0) {
    RefuseWrite(path, cause);
  }
  fs::create_directories(fs::absolute(path).parent_path(), error);
  const fs::path partial = fs::path(path) += fmt::format(".{}.partial", ProcessToken());
  int cause = error ? error.value() : WriteBytes(partial, bytes);
  if (cause == 0) {
    fs::rename(partial, path, error);
    cause = error.value();
  }
  if (cause != 0) {
    fs::remove(partial, error);
    RefuseWrite(path, cause);
  }
}

TemporaryFolder::TemporaryFolder() {
  const std::string stem =
      fs::absolute(fs::temp_directory_path()) / ("stepbench-" + ProcessToken());
  // Never destroyed, so that it acts only once the process and its static folders are gone.
  [[gnu::used]] static const auto* const guard = new ExitGuard(R"(rm -rf -- "$1"-*)", {stem});
  std::string name = stem + "-XXXXXX";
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
