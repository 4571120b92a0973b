#include "core/os/file_ledger.h"

#include <algorithm>
#include <cerrno>
#include <iomanip>
#include <mutex>
#include <ranges>
#include <set>
#include <sstream>
#include <utility>

#include <unistd.h>

#include "core/error.h"
#include "core/io/json.h"
#include "core/os/content_hash.h"
#include "core/os/files.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kLedgerTitle =
    "# What stepbench wrote here, and so may replace: hash, bytes, the first 8, name.\n";
constexpr std::string_view kLedgerEnd = "# End.\n";
constexpr std::size_t kHeadBytes = 8;

struct OpenLedgers {
  static OpenLedgers& Get() {
    static OpenLedgers ledgers;
    return ledgers;
  }

  std::mutex mutex;
  std::set<FileLedger*> all;
};

// Lines that were appended are lost only if the machine goes down, and then this changes.
std::string OpenSinceBootLine() {
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return fmt::format("# Open since boot {}.\n", boot);
}

// Blocks that never reached the disk may read as zeros.
std::string_view WithoutZerosAtTheEnd(std::string_view bytes) {
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

// In hexadecimal, and never empty.
std::string HeadOf(std::string_view bytes) {
  std::string head = "0x";
  for (const unsigned char byte : bytes.substr(0, kHeadBytes)) {
    head += fmt::format("{:02x}", byte);
  }
  return head;
}

// Tells a file that was cut short from one that somebody has saved in a shorter form.
bool EndsAsItsFormatDoes(const fs::path& name, std::string_view bytes) {
  if (name.extension() == ".html") {
    return bytes.find("</html>") != std::string_view::npos;
  }
  if (name.extension() == ".json") {
    return Json::accept(bytes);
  }
  if (name.extension() == ".png") {
    return bytes.find("IEND\xae\x42\x60\x82") != std::string_view::npos;
  }
  return bytes.ends_with(name.extension() == ".jpg" ? "\xff\xd9" : "\n");
}

}  // namespace

void RequireReplaceable(const fs::path& file, Authorship authorship) {
  if (authorship == Authorship::kEdited || authorship == Authorship::kForeign) {
    throw InputError(
        "{} {}, so not even --force replaces it. Move it away, or write elsewhere.", file.string(),
        authorship == Authorship::kEdited ? "has been changed since stepbench wrote it"
                                          : "is not known to be an earlier result of this command");
  }
}

FileLedger::Version FileLedger::Version::Of(std::string_view bytes) {
  return {ContentHash(bytes), bytes.size(), HeadOf(bytes)};
}

std::string FileLedger::Version::Line(const fs::path& name) const {
  std::ostringstream quoted;
  quoted << name;
  return fmt::format("{} {} {} {}\n", hash, size, head, quoted.str());
}

FileLedger::FileLedger(const fs::path& folder) : folder_(folder / "") {
  if (!fs::exists(folder_ / kLedgerFile)) {
    return;
  }
  const std::string bytes = ReadFile(folder_ / kLedgerFile);
  const std::string text(WithoutZerosAtTheEnd(bytes));
  if (!kLedgerTitle.starts_with(text.substr(0, kLedgerTitle.size()))) {
    RequireReplaceable(folder_ / kLedgerFile, Authorship::kForeign);
  }
  left_open_ = text.find(kLedgerEnd) == std::string::npos;
  torn_ =
      !text.ends_with('\n') || (left_open_ && text.find(OpenSinceBootLine()) == std::string::npos);
  std::istringstream lines(text);
  for (Version version; lines >> version.hash;) {
    if (version.hash == "#") {
      std::getline(lines, version.hash);
    } else if (fs::path name; lines >> version.size >> version.head >> name) {
      versions_[name].push_back(version);
    }
  }
}

FileLedger::~FileLedger() {
  const std::scoped_lock lock(OpenLedgers::Get().mutex);
  OpenLedgers::Get().all.erase(this);
}

std::vector<fs::path> FileLedger::Names() const {
  const auto names = std::views::keys(versions_);
  return {names.begin(), names.end()};
}

bool FileLedger::Lists(const fs::path& name) const { return versions_.contains(name); }

Authorship FileLedger::AuthorshipOf(const fs::path& name) const {
  std::error_code unreachable;
  const fs::file_status status = fs::symlink_status(folder_ / name, unreachable);
  if (!fs::is_regular_file(status)) {
    return fs::exists(status) ? Authorship::kForeign : Authorship::kLost;
  }
  const std::string bytes = ReadFile(folder_ / name);
  const std::string_view kept = WithoutZerosAtTheEnd(bytes);
  if (kept.empty()) {
    return Authorship::kLost;
  }
  if (!Lists(name)) {
    return Authorship::kForeign;
  }
  const std::vector<Version>& written = versions_.at(name);
  if (std::ranges::count(written, ContentHash(bytes), &Version::hash) > 0) {
    return Authorship::kOurs;
  }
  // A list may have been cut between two lines, which only counts against work that was stopped.
  const bool may_end_anywhere =
      left_open_ && (name.extension() == ".txt" || name.extension() == ".yaml");
  const bool cut_short = kept.size() < written.back().size &&
                         written.back().head.starts_with(HeadOf(kept)) &&
                         (may_end_anywhere || !EndsAsItsFormatDoes(name, kept));
  return cut_short ? Authorship::kLost : Authorship::kEdited;
}

void FileLedger::Adopt(const fs::path& name) {
  versions_[name] = {Version::Of(ReadFile(folder_ / name))};
}

void FileLedger::Remove(const fs::path& name) {
  if (fs::exists(folder_ / name)) {
    fs::remove(folder_ / name);
  }
  versions_.erase(name);
  for (fs::path above = name.parent_path(); !above.empty() && rmdir((folder_ / above).c_str()) == 0;
       above = above.parent_path()) {
  }
}

void FileLedger::Save(std::string_view last_line) const {
  std::string text(kLedgerTitle);
  for (const auto& [name, written] : versions_) {
    for (const Version& version : written) {
      text += version.Line(name);
    }
  }
  WriteFile(folder_ / kLedgerFile, text.append(last_line));
}

void FileLedger::Open(Filter covers) {
  Save(OpenSinceBootLine());
  journal_ = std::ofstream(folder_ / kLedgerFile, std::ios::app);
  const std::scoped_lock lock(OpenLedgers::Get().mutex);
  covers_ = std::move(covers);
  OpenLedgers::Get().all.insert(this);
}

void FileLedger::Close() {
  for (auto& [name, written] : versions_) {
    if (written.size() > 1 && AuthorshipOf(name) == Authorship::kOurs) {
      Adopt(name);
    }
  }
  journal_.close();
  Save(kLedgerEnd);
}

int FileLedger::BeforeWriting(const fs::path& file, std::string_view bytes) {
  const Version version = Version::Of(bytes);
  const std::scoped_lock lock(OpenLedgers::Get().mutex);
  for (FileLedger* ledger : OpenLedgers::Get().all) {
    const fs::path name = fs::absolute(file).lexically_relative(fs::absolute(ledger->folder_));
    if (!ledger->journal_.is_open() || name.empty() || *name.begin() == ".." ||
        !ledger->covers_(name)) {
      continue;
    }
    RequireReplaceable(file, ledger->AuthorshipOf(name));
    ledger->versions_[name].push_back(version);
    errno = EIO;
    if (!(ledger->journal_ << version.Line(name) << std::flush)) {
      return errno;
    }
  }
  return 0;
}

}  // namespace stepbench
