#pragma once

#include <filesystem>
#include <set>
#include <vector>

#include "bench/output/folder_lock.h"
#include "bench/output/layout.h"
#include "bench/output/output_options.h"
#include "bench/output/plan.h"
#include "core/os/file_ledger.h"

namespace stepbench {

// What a command is going to write in its folder.
struct Results {
  Layout layout = Layout::kRun;
  // Picks the files that it may write, so that a user's own can stay among the others.
  FileLedger::Filter writes = [](const std::filesystem::path&) { return true; };
};

// The layout's files at the top, and in those folders.
[[nodiscard]] Results ResultsInFolders(Layout layout, std::set<std::filesystem::path> folders);

// A folder that is one command's alone while this object lives.
class OutputFolder {
 public:
  // Makes and locks the folder, and refuses it if one of the results would replace a file that is
  // not stepbench's. It changes nothing else.
  OutputFolder(OutputOptions options, Results results);

  // Marks the folder as unfinished, and returns whether it holds work of the same plan to resume:
  // work that was stopped, or a run with failed trials. With `force` it removes the earlier results
  // instead, so that none is mistaken for a new one. Anything else in the folder is refused.
  bool Start(const Plan& plan = {});

  // For writing some of the results again, in a folder that stays as finished as it is.
  void Reopen();

  // Removes those of stepbench's files that `picks` chooses.
  void Remove(const FileLedger::Filter& picks);

  // As it was when the work first began.
  [[nodiscard]] const Plan& plan() const { return plan_; }

  // The files that stepbench wrote, but that are gone or cut short.
  [[nodiscard]] const std::vector<std::filesystem::path>& lost() const { return lost_; }

  // Ends the writing. A command that is killed before `MarkFinished` can still be resumed.
  void Close() { ledger_.Close(); }
  void MarkFinished() const;

 private:
  void Survey();
  [[nodiscard]] bool HoldsWorkToResume(const Plan& plan) const;

  OutputOptions options_;
  Results results_;
  FolderLock lock_;
  FileLedger ledger_;
  Plan plan_;
  std::vector<std::filesystem::path> replaceable_;
  std::vector<std::filesystem::path> lost_;
};

// Closes the folder, and lets the observer mark it as finished.
void FinishFolder(const std::shared_ptr<OutputFolder>& folder, Observer& observer);

[[nodiscard]] bool IsUnfinished(const std::filesystem::path& folder);
void RefuseUnfinishedInput(const std::filesystem::path& folder);

}  // namespace stepbench
