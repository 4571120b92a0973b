#include "bench/output/folder_lock.h"

#include <cerrno>
#include <chrono>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/error.h"
#include "core/os/subprocess.h"

namespace stepbench {

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  const Deadline deadline(0.3);  // A process that was just killed takes a moment to let go.
  // Any other failure means a file system without locks, which is no reason to refuse the work.
  while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (deadline.Passed()) {
      close(descriptor_);
      throw InputError("{} is in use by another stepbench. Wait for it, or choose another -o.",
                       folder.string());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace stepbench
