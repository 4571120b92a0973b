#include "bench/run/slurm.h"

#include <map>
#include <set>
#include <sstream>
#include <thread>

#include <boost/algorithm/string/replace.hpp>

#include "bench/output/output_folder.h"
#include "bench/run/slurm_client.h"
#include "core/error.h"
#include "core/os/exit_guard.h"
#include "core/os/files.h"
#include "core/os/subprocess.h"
#include "reports/pages/escape.h"
#include "reports/records/partial_run.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

constexpr int kMostSubmissions = 4;  // Of one shard.

std::string QuotedForJob(const std::string& word) {
  return fmt::format("'{}'", boost::replace_all_copy(word, "'", R"('\'')"));
}

// The same command for one shard, as a shell script.
std::string JobScript(const RunOptions& run, const fs::path& folder) {
  std::string options;
  const auto add = [&](std::string_view option, const std::string& value) {
    options += value.empty() ? "" : fmt::format(" {}={}", option, QuotedForJob(value));
  };
  for (const Setting& setting : run.suite.overrides.all()) {
    if (const auto* entries = setting.value.As<Value::List>();
        entries && setting.key == "detectors") {
      std::ranges::for_each(*entries, [&](const Value& entry) { add("--detector", entry.Text()); });
    } else {
      add("--set", setting.key + "=" + setting.value.Toml());
    }
  }
  add("--time-against", run.time_against);
  return fmt::format(
      "i=$SLURM_ARRAY_TASK_ID; exec >>{0}/shard-$i.log 2>&1; cd {1} && "
      "exec {2} run{3} --threads {4} --shard $i/{5} -o {0}/$i -- {6}",
      QuotedForJob(folder.string()), QuotedForJob(fs::current_path().string()),
      QuotedForJob(fs::read_symlink("/proc/self/exe").string()), options,
      run.threads_per_job > 0 ? std::to_string(run.threads_per_job) : "${SLURM_CPUS_ON_NODE:-1}",
      run.slurm_jobs, QuotedForJob(run.suite.name));
}

// Whether a shard that has finished would play anything if its command were given again.
bool HasTrialsToMend(const fs::path& shard) {
  const FileLedger ledger(shard);
  const auto is_lost = [&](const fs::path& name) {
    return ledger.AuthorshipOf(name) == Authorship::kLost;
  };
  return HasFailedTrials(shard) || std::ranges::any_of(ledger.Names(), is_lost);
}

class JobArray {
 public:
  JobArray(const RunOptions& run, Observer& observer) : run_(run), observer_(observer) {
    fs::create_directories(folder_);
  }

  [[nodiscard]] fs::path FolderOf(int shard) const { return folder_ / std::to_string(shard); }

  // Returns whether any shard is still to finish.
  bool SubmitIdleShards() {
    // The queue is asked first, so that a shard that ends in between does not pass for lost.
    const std::optional<std::set<int>> queued = Queued();
    if (!queued) {
      return true;
    }
    std::vector<int> idle;
    const std::size_t before = finished_.size();
    for (int shard = 0; shard < run_.slurm_jobs; ++shard) {
      if (finished_.contains(shard) || queued->contains(shard)) {
        continue;
      }
      // One that an earlier command left with failed or damaged trials gets one more try.
      if (fs::exists(FolderOf(shard) / kPlanFile) && !IsUnfinished(FolderOf(shard)) &&
          (submissions_.contains(shard) || !HasTrialsToMend(FolderOf(shard)))) {
        finished_.insert(shard);
      } else {
        CountSubmission(shard);
        idle.push_back(shard);
      }
    }
    if (finished_.size() > before) {
      observer_.Note(fmt::format("Shards: {}/{}", finished_.size(), run_.slurm_jobs));
    }
    if (!idle.empty()) {
      Submit(idle);
    }
    return std::ssize(finished_) < run_.slurm_jobs;
  }

 private:
  // None while the controller does not answer, as when it restarts.
  std::optional<std::set<int>> Queued() {
    if (submissions_.empty()) {
      return std::set<int>();
    }
    const SlurmAnswer answer = AskSlurm(slurm_.Command(
        "squeue", {"--noheader", "--all", "--array", "--format=%K", "--name=" + name_,
                   "--states=PD,CF,R,S,ST,CG,RQ,RH,RF,RD,RS,SI,SO"}));
    if (!answer.fine) {
      if (silence_.Passed()) {
        throw std::runtime_error(answer.complaint + "Give the command again, which resumes.");
      }
      return std::nullopt;
    }
    silence_ = Deadline(kSlurmPatienceS);
    std::set<int> shards;
    for (const std::string& line : answer.lines) {
      if (int shard = 0; std::istringstream(line) >> shard) {
        shards.insert(shard);
      }
    }
    return shards;
  }

  void CountSubmission(int shard) {
    const int earlier = submissions_[shard]++;
    if (earlier == kMostSubmissions) {
      const fs::path log = folder_ / fmt::format("shard-{}.log", shard);
      std::istringstream lines(fs::exists(log) ? ReadFile(log) : "");
      std::string last = "(nothing; the nodes must see that folder)";
      for (std::string line; std::getline(lines, line);) {
        last = line;
      }
      throw std::runtime_error(fmt::format(
          "shard {}/{} was lost {} times. Mend the cause and give the command again, which "
          "resumes. {} ends with: {}",
          shard, run_.slurm_jobs, earlier, log.string(), PrintableText(last)));
    }
    if (earlier > 0) {
      observer_.Note(
          fmt::format("Shard {}/{} was lost, and is submitted again.", shard, run_.slurm_jobs));
    }
  }

  void Submit(const std::vector<int>& shards) const {
    std::vector<std::string> command = {"sbatch", "--parsable", "--output=/dev/null"};
    command.insert(command.end(), run_.sbatch.begin(), run_.sbatch.end());
    command.insert(command.end(),
                   {"--job-name=" + name_, fmt::format("--array={}", fmt::join(shards, ",")),
                    "--wrap=" + JobScript(run_, folder_)});
    const SlurmAnswer answer = AskSlurm(command);
    if (!answer.fine || answer.lines.empty()) {
      throw InputError("{}Check the cluster, and any --sbatch options.", answer.complaint);
    }
    observer_.Note(fmt::format("Submitted {} of {} shards as job {}. Their logs are in {}",
                               shards.size(), run_.slurm_jobs, answer.lines.back(),
                               folder_.string()));
  }

  const RunOptions& run_;
  Observer& observer_;
  fs::path folder_ = fs::absolute(run_.output.path) / kShardsFolder;
  // Jobs are found by name, which unlike their number is known before they exist.
  std::string name_ = "stepbench-" + UniqueToken();
  SlurmClient slurm_{run_.sbatch};
  ExitGuard cancel_{R"("$@")", slurm_.Command("scancel", {"--name=" + name_})};
  std::map<int, int> submissions_;
  std::set<int> finished_;
  Deadline silence_{kSlurmPatienceS};
};

}  // namespace

std::vector<fs::path> RunOnSlurm(const RunOptions& options, Observer& observer) {
  JobArray jobs(options, observer);
  // Short runs end promptly, and long ones spare the controller.
  for (double pause_s = 0.5; jobs.SubmitIdleShards(); pause_s = std::min(1.1 * pause_s, 30.0)) {
    std::this_thread::sleep_for(std::chrono::duration<double>(pause_s));
  }
  std::vector<fs::path> shards;
  shards.reserve(options.slurm_jobs);
  for (int shard = 0; shard < options.slurm_jobs; ++shard) {
    shards.push_back(jobs.FolderOf(shard));
  }
  return shards;
}

}  // namespace stepbench
