#include "bench/run/runner.h"

#include <numeric>
#include <span>

#include "bench/scoring/scorer.h"
#include "core/error.h"
#include "core/os/parallel.h"
#include "core/random.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

// A control, and then the hazards that share it.
using TrialGroup = std::span<const TrialSpec>;

SequencePass PlayTrial(const TrialSpec& spec, const Workload& workload) {
  const std::unique_ptr<KnownSequence> source = workload.open(spec);
  if (spec.unplayed && spec.control) {
    return {.truth = source->Truth()};
  }
  // A scene without a hazard is its own control.
  if (spec.unplayed || (!spec.control && !source->Truth().has_hazard)) {
    return SurveySequence(*source, workload.detectors(spec));
  }
  SequencePass pass = ScoreSequence(*source, workload.detectors(spec), spec.control);
  for (int d = 0; d < std::ssize(pass.entrants); ++d) {
    const Masks masks = std::move(pass.entrants[d].masks);
    if (!workload.run.empty() && !masks.empty()) {
      SaveMasks(workload.run, spec, d, masks);
    }
  }
  return pass;
}

// Tests a control's answer against this hazard: would it have passed for finding it?
FrameRecord AgainstHazard(const PassFrame& control, const SequencePass& hazard, Task task) {
  FrameRecord without = control.record;
  if (without.dropped) {
    return without;
  }
  if (task == Task::kKeepOut && hazard.keep_out) {
    hazard.keep_out->CountHazard(control.wrong_marks, without);
  } else if (const std::optional<Stretches>& stretches = hazard.stretches[without.index]) {
    stretches->Count(control.unexplained.Unpack(), without);
  }
  return without;
}

// Sets the control's answers beside the hazard's. Either may not have been played.
void AddFrames(const SequencePass& hazard, const SequencePass& control, int detector,
               TrialRecord& record) {
  const std::size_t count =
      (control.entrants.empty() ? hazard : control).entrants[detector].frames.size();
  for (std::size_t i = 0; i < count; ++i) {
    FrameRecord without;
    if (!control.entrants.empty()) {
      without = AgainstHazard(control.entrants[detector].frames[i], hazard, record.task);
      if (control.truth.frames[without.index].scored) {
        record.control_frames.push_back(without);
      }
    }
    if (!hazard.entrants.empty()) {
      const FrameRecord& with = hazard.entrants[detector].frames[i].record;
      const bool scored = hazard.truth.frames[with.index].scored;
      if (with.stretches > 0 && (scored || with.failure.empty())) {
        record.approach.push_back(
            {with.index, with.time_s, with.true_distance_m, IsHit(with), IsHit(without)});
      }
      if (scored) {
        record.frames.push_back(with);
      }
    }
  }
}

void KeepRecords(const TrialSpec& spec, const SequencePass& hazard, const SequencePass& control,
                 const Workload& workload) {
  const SequenceTruth& truth = hazard.truth;
  const auto role = [](const FrameFacts& frame) { return std::pair(frame.scored, frame.distant); };
  if (!std::ranges::equal(truth.frames, control.truth.frames, {}, role, role)) {
    throw InputError("{} and its control have different scored frames. Generate them again.",
                     spec.SequenceName());
  }
  const std::vector<Entrant>& entrants = (hazard.entrants.empty() ? control : hazard).entrants;
  for (int d = 0; d < std::ssize(entrants); ++d) {
    const Entrant& entrant = entrants[d];
    TrialRecord record{.experiment = spec.experiment,
                       .detector = entrant.pool->name(),
                       .task = entrant.task,
                       .condition = spec.condition,
                       .trial = spec.trial,
                       .experiment_index = spec.experiment_index,
                       .detector_index = d,
                       .condition_index = spec.condition_index,
                       .control_index = spec.control_index,
                       .simulator_version = truth.simulator_version,
                       .passages = truth.passages,
                       .drawn = truth.drawn,
                       .applicable = entrant.applicability == Applicability::kApplies,
                       .needs_motion = entrant.applicability == Applicability::kNeedsMotion,
                       .true_height_m = truth.height_m,
                       .confirm_s = truth.confirm_s,
                       .long_drive = truth.long_drive,
                       .unplayed = spec.unplayed,
                       .passable = truth.passable,
                       .skipped_over = truth.skipped_over && truth.has_hazard,
                       .timed_against = workload.time_against,
                       .timed_alone = entrant.timed_alone,
                       .stop = entrant.stop};
    AddFrames(hazard, control, d, record);
    workload.keep(record, *entrant.pool);
  }
}

std::vector<TrialGroup> GroupByControl(std::span<const TrialSpec> specs) {
  std::vector<TrialGroup> groups;
  while (!specs.empty()) {
    if (!specs.front().control) {
      throw InputError(
          "{} has no control beside it, so its false alarms cannot be counted. Keep "
          "each trial's -control folder in the dataset.",
          specs.front().SequenceName());
    }
    const auto end = std::ranges::find_if_not(
        specs, [&](const TrialSpec& spec) { return spec.SharesControlWith(specs.front()); });
    groups.emplace_back(specs.begin(), end);
    specs = {end, specs.end()};
  }
  return groups;
}

// The order of play must tell a detector nothing, so it is not the suite's.
void InShuffledOrder(std::size_t count, Random random, const std::function<void(int)>& body) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return random.Fork(index).Bits(); });
  ParallelFor(static_cast<int>(count), [&](int turn) { body(order[turn]); });
}

void RunGroup(TrialGroup group, const Workload& workload, Progress& progress) {
  std::vector<SequencePass> passes(group.size());
  InShuffledOrder(group.size(), Random(0).Fork(group.front().SequenceName()), [&](int i) {
    passes[i] = PlayTrial(group[i], workload);
    progress.Advance();
  });
  ParallelFor(static_cast<int>(group.size()) - 1, [&](int hazard) {
    KeepRecords(group[hazard + 1], passes[hazard + 1], passes.front(), workload);
  });
}

}  // namespace

void RunTrials(const std::vector<TrialSpec>& specs, const Workload& workload, Progress& progress) {
  const std::vector<TrialGroup> groups = GroupByControl(specs);
  const auto run_all = [&] {
    InShuffledOrder(groups.size(), Random(0).Fork("groups"),
                    [&](int i) { RunGroup(groups[i], workload, progress); });
  };
  if (workload.time_against.empty()) {
    run_all();
  } else {
    OnOneThread(run_all);
  }
}

}  // namespace stepbench
