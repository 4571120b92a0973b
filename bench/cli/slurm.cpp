#include "bench/cli/slurm.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>

#include <fmt/format.h>

#include "bench/cli/merge.h"
#include "bench/cli/output.h"
#include "bench/slurm_client.h"
#include "core/error.h"
#include "core/exit_guard.h"
#include "core/files.h"
#include "core/subprocess.h"
#include "reports/gate/escape.h"
#include "reports/partial_run.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

constexpr int kMostSubmissions = 4;  // Of one shard.

std::string QuotedForJob(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) {
    quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  }
  return quoted + "'";
}

// The same command for one shard, as a shell script.
std::string JobScript(const Arguments& arguments, const fs::path& folder) {
  std::string options;
  const auto add = [&](std::string_view option, const std::string& value) {
    options += value.empty() ? "" : fmt::format(" {}={}", option, QuotedForJob(value));
  };
  for (const std::string& assignment : arguments.assignments) {
    add("--set", assignment);
  }
  for (const std::string& detector : arguments.detectors) {
    add("--detector", detector);
  }
  add("--seed", arguments.seed.value_or(""));
  add("--trials", arguments.trials.value_or(""));
  add("--time-against", arguments.time_against);
  return fmt::format(
      "i=$SLURM_ARRAY_TASK_ID; exec >>{0}/shard-$i.log 2>&1; cd {1} && "
      "exec {2} run{3} --threads {4} --shard $i/{5} -o {0}/$i -- {6}",
      QuotedForJob(folder.string()), QuotedForJob(fs::current_path().string()),
      QuotedForJob(fs::read_symlink("/proc/self/exe").string()), options,
      arguments.threads > 0 ? std::to_string(arguments.threads) : "${SLURM_CPUS_ON_NODE:-1}",
      arguments.slurm, QuotedForJob(arguments.suite));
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
  JobArray(const Arguments& arguments, const Console& console)
      : arguments_(arguments), console_(console) {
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
    for (int shard = 0; shard < arguments_.slurm; ++shard) {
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
      console_.err << fmt::format("Shards: {}/{}\n", finished_.size(), arguments_.slurm);
    }
    if (!idle.empty()) {
      Submit(idle);
    }
    return std::ssize(finished_) < arguments_.slurm;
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
          shard, arguments_.slurm, earlier, log.string(), PrintableText(last)));
    }
    if (earlier > 0) {
      console_.err << fmt::format("Shard {}/{} was lost, and is submitted again.\n", shard,
                                  arguments_.slurm);
    }
  }

  void Submit(const std::vector<int>& shards) const {
    std::vector<std::string> command = {"sbatch", "--parsable", "--output=/dev/null"};
    command.insert(command.end(), arguments_.sbatch.begin(), arguments_.sbatch.end());
    command.insert(command.end(),
                   {"--job-name=" + name_, fmt::format("--array={}", fmt::join(shards, ",")),
                    "--wrap=" + JobScript(arguments_, folder_)});
    const SlurmAnswer answer = AskSlurm(command);
    if (!answer.fine || answer.lines.empty()) {
      throw InputError("{}Check the cluster, and any --sbatch options.", answer.complaint);
    }
    console_.err << fmt::format("Submitted {} of {} shards as job {}. Their logs are in {}\n",
                                shards.size(), arguments_.slurm, answer.lines.back(),
                                folder_.string());
  }

  const Arguments& arguments_;
  const Console& console_;
  fs::path folder_ = fs::absolute(arguments_.output) / kShardsFolder;
  // Jobs are found by name, which unlike their number is known before they exist.
  std::string name_ = "stepbench-" + UniqueToken();
  SlurmClient slurm_{arguments_.sbatch};
  ExitGuard cancel_{R"("$@")", slurm_.Command("scancel", {"--name=" + name_})};
  std::map<int, int> submissions_;
  std::set<int> finished_;
  Deadline silence_{kSlurmPatienceS};
};

}  // namespace

std::vector<fs::path> RunOnSlurm(const Arguments& arguments, const Plan& plan,
                                 const Console& console) {
  JobArray jobs(arguments, console);
  // Short runs end promptly, and long ones spare the controller.
  for (double pause_s = 0.5; jobs.SubmitIdleShards(); pause_s = std::min(1.1 * pause_s, 30.0)) {
    std::this_thread::sleep_for(std::chrono::duration<double>(pause_s));
  }
  std::vector<fs::path> shards;
  shards.reserve(arguments.slurm);
  for (int shard = 0; shard < arguments.slurm; ++shard) {
    shards.push_back(jobs.FolderOf(shard));
  }
  CheckShards(shards, plan, arguments.output);
  return shards;
}

}  // namespace stepbench
