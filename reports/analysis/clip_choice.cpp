#include "reports/analysis/clip_choice.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

using Candidates = std::vector<const TrialRecord*>;

struct CandidatesByOutcome {
  Candidates misses;
  Candidates false_alarms;
  Candidates successes;
};

double ShareFound(const TrialRecord* record) {
  Share found;
  for (const FrameRecord& frame : record->frames) {
    found += SharesOf(frame, record->task).stretches;
  }
  return static_cast<double>(found.count) / std::max(1.0, static_cast<double>(found.total));
}

int FalsePixels(const FrameRecord& frame) {
  return frame.pixels.false_positives[kDefaultThreshold];
}

int MostFalsePixels(const TrialRecord* record) {
  return FalsePixels(std::ranges::max(record->control_frames, {}, FalsePixels));
}

// The higher a hazard, the worse it is to miss it.
std::pair<double, double> MissSeverity(const TrialRecord* record) {
  return {std::abs(record->true_height_m.value_or(0)), -ShareFound(record)};
}

std::string FrameCaption(const FrameRecord& frame, bool control) {
  if (!frame.failure.empty()) {
    return "the detector failed";
  }
  const std::string away = std::isfinite(frame.true_distance_m)
                               ? fmt::format("{:.2f} m away, ", frame.true_distance_m)
                               : "";
  return control ? fmt::format("{} false pixels", FalsePixels(frame))
                 : fmt::format("{}{} of {} stretches found", away,
                               frame.stretches_found[kDefaultThreshold], frame.stretches);
}

ClipChoice ChoiceOf(const TrialRecord* record, bool control, std::string kind, std::string reason) {
  return {.record = record,
          .control = control,
          .clip = {.experiment = record->experiment,
                   .detector = record->detector,
                   .condition = record->condition,
                   .kind = std::move(kind),
                   .reason = std::move(reason)}};
}

// Frames spread over the approach. They are the same for every detector, so are drawn only once.
ClipChoice HazardClip(const TrialRecord* record, std::string kind, std::string_view reason) {
  ClipChoice choice = ChoiceOf(
      record, /*control=*/false, std::move(kind),
      fmt::format("{}: {:.0f}% of the hazard was found.", reason, 100 * ShareFound(record)));
  const int last = static_cast<int>(record->frames.size()) - 1;
  const int count = std::min(last + 1, kMostClipFrames);
  for (int i = 0; i < count; ++i) {
    const FrameRecord& frame = record->frames[i * last / std::max(1, count - 1)];
    choice.clip.frames.push_back({frame.index, FrameCaption(frame, /*control=*/false)});
  }
  choice.clip.key_frame = choice.clip.frames[count / 2].index;
  return choice;
}

// The frames around the worst one, which on a long drive are a small part of the whole.
ClipChoice ControlClip(const TrialRecord* record, std::string_view rank) {
  const bool stopped = OutcomeOf(*record).false_stop.value_or(false);
  ClipChoice choice =
      ChoiceOf(record, /*control=*/true, "False alarm",
               fmt::format("The {} false alarm, by false pixels. There is no hazard, but {}.", rank,
                           stopped ? "the robot would have stopped" : "its place was marked"));
  const std::vector<FrameRecord>& frames = record->control_frames;
  const auto worst = std::ranges::max_element(frames, {}, [](const FrameRecord& frame) {
    return std::pair(frame.false_blob || IsHit(frame), FalsePixels(frame));
  });
  const auto count = std::min<std::ptrdiff_t>(std::ssize(frames), kMostClipFrames);
  const auto first =
      std::clamp<std::ptrdiff_t>(worst - frames.begin() - count / 2, 0, std::ssize(frames) - count);
  for (auto i = first; i < first + count; ++i) {
    choice.clip.frames.push_back({frames[i].index, FrameCaption(frames[i], /*control=*/true)});
  }
  choice.clip.key_frame = worst->index;
  return choice;
}

// By experiment and detector, with the worst of each outcome first.
std::map<std::pair<int, int>, CandidatesByOutcome> RankCandidates(
    const std::vector<TrialRecord>& records) {
  std::map<std::pair<int, int>, CandidatesByOutcome> groups;
  std::set<std::array<int, 4>> controls;  // Conditions may share one.
  for (const TrialRecord& r : records) {
    CandidatesByOutcome& group = groups[{r.experiment_index, r.detector_index}];
    const TrialOutcome outcome = OutcomeOf(r);
    if (outcome.detected && !r.passable && !r.frames.empty()) {
      (*outcome.detected ? group.successes : group.misses).push_back(&r);
    }
    if ((outcome.false_stop.value_or(false) || outcome.false_alarm.value_or(false)) &&
        controls.insert({r.experiment_index, r.detector_index, r.control_index, r.trial}).second) {
      group.false_alarms.push_back(&r);
    }
  }
  for (auto& [place, group] : groups) {
    std::ranges::stable_sort(group.misses, std::greater(), MissSeverity);
    std::ranges::stable_sort(group.false_alarms, std::greater(), MostFalsePixels);
    std::ranges::stable_sort(group.successes, {}, ShareFound);
  }
  return groups;
}

std::vector<ClipChoice> ClipsOf(const CandidatesByOutcome& group) {
  std::vector<ClipChoice> clips;
  const auto add_worst = [&](std::size_t place, std::string_view rank) {
    if (place < group.misses.size()) {
      clips.push_back(
          HazardClip(group.misses[place], "Miss",
                     fmt::format("The {} miss, by height and then by how little was seen", rank)));
    }
    if (place < group.false_alarms.size()) {
      clips.push_back(ControlClip(group.false_alarms[place], rank));
    }
  };
  add_worst(0, "worst");
  if (!group.successes.empty()) {
    clips.push_back(HazardClip(group.successes[group.successes.size() / 2], "Typical success",
                               "The median of the trials that were detected"));
  }
  add_worst(1, "second worst");
  return clips;
}

}  // namespace

std::vector<ClipChoice> ChooseClips(const std::vector<TrialRecord>& records) {
  std::multimap<int, ClipChoice> by_turn;
  for (const auto& [place, group] : RankCandidates(records)) {
    int turn = 0;
    for (ClipChoice& choice : ClipsOf(group)) {
      by_turn.emplace(turn++, std::move(choice));
    }
  }
  std::vector<ClipChoice> choices;
  for (auto& [turn, choice] : by_turn) {
    choices.push_back(std::move(choice));
  }
  return choices;
}

}  // namespace stepbench
