#include "bench/output/output_folder.h"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "bench/output/output_file.h"
#include "core/error.h"
#include "core/os/parallel.h"
#include "reports/records/partial_run.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

constexpr const char* kUnfinishedFile = "stepbench-unfinished.json";

fs::path MadeFolder(const fs::path& folder) {
  MakeOutputFolder(folder);
  return folder;
}

// Every other file can be made again, but without this one nobody knows under which plan.
void SaveAgainstPowerCuts(const Plan& plan, const fs::path& file) {
  plan.Save(file);
  if (const int descriptor = plan.empty() ? -1 : open(file.c_str(), O_RDONLY | O_CLOEXEC);
      descriptor >= 0) {
    fsync(descriptor);
    close(descriptor);
  }
}

Plan PlanOfEarlierWork(const fs::path& folder) {
  for (const char* name : {kUnfinishedFile, kPlanFile}) {
    try {
      return Plan::Load(folder / name);
    } catch (const InputError&) {
      continue;  // Absent or damaged.
    }
  }
  return {};
}

}  // namespace

Results ResultsInFolders(Layout layout, std::set<fs::path> folders) {
  return {layout, [folders = std::move(folders)](const fs::path& name) {
            return !name.has_parent_path() || folders.contains(*name.begin());
          }};
}

OutputFolder::OutputFolder(OutputOptions options, Results results)
    : options_(std::move(options)),
      results_(std::move(results)),
      lock_(MadeFolder(options_.path)),
      ledger_(options_.path) {
  Survey();
  const bool is_ours = !replaceable_.empty() || fs::exists(options_.path / kLedgerFile);
  for (const fs::path& name : FixedFolders(results_.layout)) {
    if (const fs::path path = options_.path / name;
        fs::exists(path) && (!fs::is_directory(path) || (!is_ours && !fs::is_empty(path)))) {
      RequireReplaceable(path, Authorship::kForeign);
    }
  }
}

void OutputFolder::Survey() {
  const fs::path& folder = options_.path;
  const Layout layout = results_.layout;
  std::vector<fs::path> names = ledger_.Names();
  std::erase_if(names, [&](const fs::path& name) {
    return !IsInLayout(layout, name) || std::ranges::count(name, fs::path("..")) > 0;
  });
  std::ranges::copy_if(FindInLayout(layout, folder), std::back_inserter(names),
                       [&](const fs::path& name) { return !ledger_.Lists(name); });

  struct FileState {
    Authorship authorship = Authorship::kLost;
    bool adopted = false;
  };
  std::vector<FileState> states(names.size());
  ParallelFor(static_cast<int>(names.size()), [&](int i) {
    const fs::path& name = names[i];
    FileState& state = states[i];
    state.authorship = IsHalfWrittenFile(name) ? Authorship::kLost : ledger_.AuthorshipOf(name);
    state.adopted =
        state.authorship == Authorship::kForeign &&
        ((ledger_.torn() && results_.writes(name) && LooksLikeResult(layout, folder, name)) ||
         IsInUnlistedResult(layout, folder, name, ledger_));
  });

  for (std::size_t i = 0; i < names.size(); ++i) {
    const fs::path& name = names[i];
    const auto [authorship, adopted] = states[i];
    const bool wanted = results_.writes(name);
    if (adopted) {
      ledger_.Adopt(name);
    } else if (wanted) {
      RequireReplaceable(folder / name, authorship);
    }
    const bool lost = authorship == Authorship::kLost && (wanted || ledger_.Lists(name));
    if (adopted || authorship == Authorship::kOurs || lost || IsHalfWrittenFile(name)) {
      if (options_.force || wanted) {
        options_.inputs.RefuseToReplace(folder / name);
      }
      replaceable_.push_back(name);
    }
    // A file that a torn ledger lacks may be cut short too, and nothing could show it.
    if ((lost || (adopted && ledger_.torn())) && !IsHalfWrittenFile(name)) {
      lost_.push_back(name);
    }
  }
}

bool OutputFolder::HoldsWorkToResume(const Plan& plan) const {
  const fs::path& folder = options_.path;
  const bool finished_run = fs::exists(folder / kPlanFile) && !IsUnfinished(folder);
  std::string content = finished_run ? "holds a finished run" : "is not empty";
  if (!plan.empty() &&
      (IsUnfinished(folder) || (finished_run && (!lost_.empty() || HasFailedTrials(folder))))) {
    const std::string difference = PlanOfEarlierWork(folder).Difference(plan);
    if (difference.empty()) {
      return true;
    }
    content = fmt::format("holds unfinished work that this command cannot resume: {}", difference);
  } else if (std::ranges::all_of(fs::directory_iterator(folder), IsHalfWrittenFile)) {
    return false;
  }
  throw InputError("{} {}. Choose a new folder, or add --force to replace the results in it.",
                   folder.string(), content);
}

bool OutputFolder::Start(const Plan& plan) {
  const fs::path& folder = options_.path;
  const bool resumes = !options_.force && HoldsWorkToResume(plan);
  // A file that has appeared since the work began is one that the detector itself writes.
  plan_ = resumes ? PlanOfEarlierWork(folder) : plan;
  // Until the old results are gone, they must neither pass for whole nor be resumed.
  SaveAgainstPowerCuts(options_.force ? Plan() : plan_, folder / kUnfinishedFile);
  for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
    if (entry.filename().string().starts_with("stepbench-") && IsHalfWrittenFile(entry)) {
      fs::remove(entry);
    }
  }
  Reopen();
  Remove([&](const fs::path& name) { return !resumes || IsHalfWrittenFile(name); });
  if (options_.force) {
    lost_.clear();
    Reopen();  // Without the names of the old results.
    SaveAgainstPowerCuts(plan, folder / kUnfinishedFile);
  }
  return resumes;
}

void OutputFolder::Reopen() { ledger_.Open(std::bind_front(IsInLayout, results_.layout)); }

void OutputFolder::Remove(const FileLedger::Filter& picks) {
  std::erase_if(replaceable_, [&](const fs::path& name) {
    const bool picked = picks(name);
    if (picked) {
      ledger_.Remove(name);
    }
    return picked;
  });
}

void OutputFolder::MarkFinished() const { fs::remove(options_.path / kUnfinishedFile); }

void FinishFolder(const std::shared_ptr<OutputFolder>& folder, Observer& observer) {
  folder->Close();
  observer.Finish([folder] { folder->MarkFinished(); });
}

void RefuseUnfinishedInput(const fs::path& folder) {
  if (IsUnfinished(folder)) {
    throw std::runtime_error(fmt::format(
        "{} is unfinished. Give the command that was writing it again (`detect` with --force).",
        folder.string()));
  }
}

bool IsUnfinished(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kUnfinishedFile, unreadable);
}

}  // namespace stepbench
