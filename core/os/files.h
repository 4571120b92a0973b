#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stepbench {

[[nodiscard]] std::string ReadFile(const std::filesystem::path& path);

// Such as ".png".
[[nodiscard]] std::string LowerExtension(const std::filesystem::path& path);

// Makes the folders on the way. The file appears whole or not at all.
void WriteFile(const std::filesystem::path& path, std::string_view bytes);

// A new folder among the system's temporary files, removed with the object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace stepbench
