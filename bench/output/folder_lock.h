#pragma once

#include <filesystem>

namespace stepbench {

// Keeps other commands out of a folder. The kernel lets go when the process ends, however it ends.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);  // Throws if another holds it.
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace stepbench
