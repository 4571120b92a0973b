#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace stepbench {

inline constexpr const char* kLedgerFile = "stepbench-files.txt";

// Who made a file what it is.
enum class Authorship : std::uint8_t {
  kOurs,
  kLost,  // Absent, empty, or ours and cut short, as a power cut leaves it. Nobody will miss it.
  kEdited,
  kForeign,
};

// Throws for a file that is edited or foreign.
void RequireReplaceable(const std::filesystem::path& file, Authorship authorship);

// The list that a folder keeps of what stepbench has written there, with a hash of each file. Names
// are relative to the folder.
class FileLedger {
 public:
  using Filter = std::function<bool(const std::filesystem::path& name)>;

  explicit FileLedger(const std::filesystem::path& folder);  // Only reads.
  ~FileLedger();
  FileLedger(const FileLedger&) = delete;
  FileLedger& operator=(const FileLedger&) = delete;

  [[nodiscard]] std::vector<std::filesystem::path> Names() const;
  [[nodiscard]] bool Lists(const std::filesystem::path& name) const;
  [[nodiscard]] Authorship AuthorshipOf(const std::filesystem::path& name) const;

  // Whether a crash of the machine may have cost the list its last lines.
  [[nodiscard]] bool torn() const { return torn_; }

  void Adopt(const std::filesystem::path& name);  // Lists a file as it is now.
  void Remove(
      const std::filesystem::path& name);  // The file too, and folders that it leaves empty.

  // From now on `WriteFile` lists each file that `covers` picks before it appears, and refuses to
  // replace one that is edited or foreign.
  void Open(Filter covers);
  // Sorts the list, so that equal work leaves equal folders.
  void Close();

  // For `WriteFile`. Returns 0, or why the list could not be written.
  [[nodiscard]] static int BeforeWriting(const std::filesystem::path& file, std::string_view bytes);

 private:
  struct Version {
    [[nodiscard]] static Version Of(std::string_view bytes);
    [[nodiscard]] std::string Line(const std::filesystem::path& name) const;

    std::string hash;
    std::size_t size = 0;
    std::string head;
  };

  void Save(std::string_view last_line) const;

  std::filesystem::path folder_;
  // A file is listed before it is replaced, so after a kill it may be any of its versions.
  std::map<std::filesystem::path, std::vector<Version>> versions_;
  bool left_open_ = false;
  bool torn_ = false;
  Filter covers_;
  std::ofstream journal_;
};

}  // namespace stepbench
