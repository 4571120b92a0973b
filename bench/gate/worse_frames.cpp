#include "bench/gate/worse_frames.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>

#include "bench/catalogue.h"
#include "bench/scoring/answer_key.h"
#include "bench/scoring/overlay.h"
#include "bench/scoring/saved_masks.h"
#include "core/error.h"
#include "core/io/image_file.h"

namespace stepbench {
namespace {

const TrialRecord* RecordOfWorse(const GateInput& side, int entry_index, const WorseTrial& worse) {
  const GateEntry& entry = side.snapshot.entries[entry_index];
  const auto found = std::ranges::find_if(side.records, [&](const TrialRecord& record) {
    return record.trial == worse.trial &&
           (worse.control_row ? record.control_index : record.condition_index) == worse.row_index &&
           record.detector == entry.detector && record.experiment == entry.experiment;
  });
  return found == side.records.end() ? nullptr : &*found;
}

// The index of the frame that lost most; without BASE's frames, of the one that is worst.
int MostWorsenedFrame(const FigureInfo& info, const TrialRecord* base, const TrialRecord& next) {
  const auto badness = [&](const TrialRecord* record) {
    std::map<int, double> by_index;
    if (record != nullptr) {
      for (const FrameRecord& frame : info.on_control ? record->control_frames : record->frames) {
        const double value = FrameShare(info.figure, *record, frame).Ratio().value_or(0);
        by_index[frame.index] = info.more_is_better ? -value : value;
      }
    }
    return by_index;
  };
  std::map<int, double> before = badness(base);
  const std::map<int, double> after = badness(&next);
  const auto worst = std::ranges::max_element(
      after, {}, [&](const auto& frame) { return frame.second - before[frame.first]; });
  return worst == after.end() ? 0 : worst->first;
}

// A control goes by the first of the conditions that share it.
TrialSpec SequenceOfRecord(const GateInput& side, const TrialRecord& record, bool control) {
  TrialSpec spec{record.experiment,
                 record.experiment_index,
                 record.condition,
                 record.condition_index,
                 record.control_index,
                 record.trial,
                 control};
  for (const TrialRecord& other : side.records) {
    if (control && other.experiment == record.experiment &&
        other.control_index == record.control_index) {
      spec.condition_index = std::min(spec.condition_index, other.condition_index);
    }
  }
  return spec;
}

// None where the suite is gone, or would not give the frames that the run saw.
std::optional<Suite> SuiteToDrawFrom(const GateInput& run) {
  if (run.records.empty() || run.snapshot.simulator_version != kSimulatorVersion) {
    return std::nullopt;
  }
  try {
    return LoadSuite(run.path / "suite.toml");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string ScoredJpeg(const GateInput& side, const TrialRecord* record, const TrialSpec& spec,
                       int index, const Capture& capture) {
  constexpr int kSidePx = 640;
  const Masks masks =
      record == nullptr ? Masks() : LoadMasks(side.path, spec, record->detector_index);
  if (!masks.contains(index) || !capture.truth || !capture.frame.colour) {
    return "";
  }
  const cv::Mat1b mask = masks.at(index).Unpack();
  const AnswerKey key(*capture.truth, record->task);
  return EncodeImage(".jpg", Shrunk(DrawScored(capture.frame.colour->bgr, mask, key), kSidePx));
}

// Takes turns among detectors and figures, so that a few pictures show every kind of failure.
std::vector<WorseTrial> InTurns(const std::vector<WorseTrial>& trials) {
  std::map<std::pair<int, Figure>, int> turns;
  std::multimap<int, WorseTrial> by_turn;
  for (const WorseTrial& trial : trials) {
    by_turn.emplace(turns[{trial.next_entry, trial.figure}]++, trial);
  }
  const auto ordered = std::views::values(by_turn);
  return {ordered.begin(), ordered.end()};
}

}  // namespace

std::vector<WorseFrame> DrawWorseFrames(const GateInput& base, const GateInput& next,
                                        const Verdict& verdict) {
  constexpr std::size_t kMostFrames = 12;
  const std::optional<Suite> suite =
      verdict.worse_trials.empty() ? std::nullopt : SuiteToDrawFrom(next);
  std::vector<WorseFrame> frames;
  std::set<std::pair<int, std::string>> shown;
  for (const WorseTrial& worse : InTurns(verdict.worse_trials)) {
    const TrialRecord* before = RecordOfWorse(base, worse.base_entry, worse);
    const TrialRecord* after = RecordOfWorse(next, worse.next_entry, worse);
    if (after == nullptr || frames.size() == kMostFrames) {
      break;
    }
    const FigureInfo& info = InfoOf(worse.figure);
    const TrialSpec spec = SequenceOfRecord(next, *after, info.on_control);
    const std::string name = spec.SequenceName();
    if (!shown.emplace(worse.next_entry, name).second) {
      continue;
    }
    const int index = MostWorsenedFrame(info, before, *after);
    WorseFrame& frame = frames.emplace_back();
    frame.caption = fmt::format("{}, {}: frame {} of {} ({})", after->detector, info.label, index,
                                name, spec.control ? "no hazard" : ConditionText(after->condition));
    if (suite) {
      const Capture capture =
          suite->Stage(spec)->Read(index, {.colour = true}, /*with_truth=*/true);
      frame.next_jpeg = ScoredJpeg(next, after, spec, index, capture);
      if (before != nullptr) {
        frame.base_jpeg =
            ScoredJpeg(base, before, SequenceOfRecord(base, *before, spec.control), index, capture);
      }
      frame.replay = {"stepbench",
                      "replay",
                      next.path.string(),
                      name,
                      "--detector",
                      after->detector,
                      "-o",
                      fmt::format("replays/{}-d{}", name, after->detector_index)};
    }
  }
  return frames;
}

}  // namespace stepbench
