#include "bench/run/run_folder.h"

#include <fstream>

#include <fmt/chrono.h>

#include "bench/output/earlier_shards.h"
#include "bench/run/examples.h"
#include "core/error.h"
#include "core/version.h"
#include "reports/gate/compare.h"
#include "reports/pages/report.h"
#include "reports/records/clips.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

std::string ProcessorName() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) {
      return line.substr(line.find(':') + 2);
    }
  }
  return "unknown processor";
}

RunResult ReportRecords(const fs::path& run, const std::vector<TrialRecord>& records) {
  const Summary summary = WriteReports(run, records);
  RunResult result{run, {}, summary.FailedFrames() > 0, summary, LoadExtraTables(run)};
  if (fs::exists(run / kRunInfoFile) && LoadRunInfo(run).interleaved) {
    result.times = JudgeTimes(ReadRun(run).snapshot);
  }
  return result;
}

}  // namespace

RunOrigin RunOrigin::Of(const Suite& suite, Plan plan, bool check) {
  for (const Experiment& experiment : suite.experiments()) {
    if (experiment.setups.front().detectors.empty()) {
      throw InputError(
          R"({} names no detectors. Add detectors = ["NAME"] to it, or give --detector NAME.)",
          experiment.name);
    }
    if (check) {
      experiment.setups.front().CheckDetectors();
    }
  }
  return {{.suite = suite.name(), .simulator_version = kSimulatorVersion},
          suite.Text(),
          suite.Identities(),
          std::move(plan)};
}

RunFolder::RunFolder(const OutputOptions& output, RunOrigin origin, Observer& observer)
    : path_(output.path), origin_(std::move(origin)), observer_(observer) {
  const auto writes = [text = origin_.text](const fs::path& name) {
    return name.parent_path() != "suite" ||
           std::ranges::count(text, name.stem().string(), &SuiteText::value_type::first) > 0;
  };
  files_ = std::make_shared<OutputFolder>(output, Results{Layout::kRun, writes});
  RemoveEarlierShards(output);
  if (files_->Start(origin_.plan)) {
    observer.Note(fmt::format("Resuming {}: its finished trials are kept.", path_.string()));
  }
  files_->Remove([](const fs::path& name) { return name.parent_path() == kClipFolder; });

  RunInfo& info = origin_.info;
  info.program_version = ProgramVersion();
  info.processor = ProcessorName();
  info.threads = ThreadCount();
  info.created = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  SaveRunInfo(path_, info);
  SaveSuiteInRun(path_, origin_.text);
  if (!origin_.plan.empty()) {
    files_->plan().Save(path_ / kPlanFile);
  }
  SaveShard(path_, origin_.shard);
  SaveIdentities(path_, origin_.identities);
  RaiseHighestScores(path_, {});
  for (const TableSet& set : origin_.tables) {
    if (set.prepare != nullptr) {
      set.prepare(observer);
    }
  }
}

void RunFolder::Play(const std::vector<TrialSpec>& specs, Workload workload,
                     const std::string& label) {
  workload.run = path_;
  workload.keep = [this, show = workload.keep](const TrialRecord& record,
                                               const DetectorPool& pool) {
    Keep(record, pool);
    show(record, pool);
  };
  Progress progress(observer_, label, specs.size());
  RunTrials(specs, workload, progress);
}

// The file of highest scores stays ahead of the records.
void RunFolder::Keep(const TrialRecord& record, const DetectorPool& detector) {
  if (const std::scoped_lock lock(mutex_);
      detector.highest_score() > highest_scores_[detector.name()]) {
    highest_scores_[detector.name()] = detector.highest_score();
    RaiseHighestScores(path_, highest_scores_);
  }
  if (HasFailedFrames(record)) {
    failed_frames_ = true;
  }
  SaveRecord(path_, record);
}

RunResult RunFolder::Finish(const std::vector<TrialSpec>& specs, const SequenceOpener& open) {
  const bool whole = origin_.shard.count == 1;
  std::vector<TrialRecord> records;
  if (whole) {
    for (const auto& [detector, score] : LoadHighestScores(path_)) {
      RefuseZeroAndOne(score, "of " + detector);
    }
    records = LoadRecords(path_);
    std::vector<ExtraTable> tables;
    for (const TableSet& set : origin_.tables) {
      std::ranges::move(set.make(records), std::back_inserter(tables));
    }
    if (!tables.empty()) {
      SaveExtraTables(path_, tables);
    }
    DrawExamples(specs, open, records, path_);
  }
  // The gate can then tell a whole run from one that was stopped, or has lost a record since.
  RunInfo info = LoadRunInfo(path_);
  info.records = CountRecords(path_);
  SaveRunInfo(path_, info);
  const std::string of_shard =
      fmt::format("Wrote shard {}, of {} records, to {}. Join all shards with `stepbench merge`.",
                  origin_.shard.Text(), *info.records, path_.string());
  RunResult result =
      whole ? ReportRecords(path_, records) : RunResult{path_, {of_shard}, failed_frames_};
  FinishFolder(files_, observer_);
  return result;
}

Workload WorkloadOf(const Suite& suite) {
  return {std::bind_front(&Suite::Stage, &suite),
          [&suite](const TrialSpec& spec) { return suite.SetupOf(spec).detectors; }};
}

int CountRecords(const fs::path& run) {
  std::error_code absent;
  return static_cast<int>(std::ranges::count_if(
      fs::directory_iterator(run / "records", absent),
      [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; }));
}

RunResult Report(const fs::path& run) {
  if (const Shard shard = LoadShard(run); shard.count > 1) {
    throw std::runtime_error(
        fmt::format("{} is only shard {}. Join all shards with `stepbench merge`.", run.string(),
                    shard.Text()));
  }
  if (fs::exists(run / kRunInfoFile) && !LoadRunInfo(run).records) {
    throw std::runtime_error(
        fmt::format("{} did not finish. Give its command again.", run.string()));
  }
  const std::vector<TrialRecord> records = LoadRecords(run);
  const auto is_report = [](const fs::path& name) {
    return name == "summary.json" || name.extension() == ".csv" || name.extension() == ".html";
  };
  OutputFolder folder({.path = run}, {Layout::kRun, is_report});
  folder.Reopen();
  RunResult result = ReportRecords(run, records);
  folder.Close();
  return result;
}

}  // namespace stepbench
