#include "bench/run/examples.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>

#include "bench/scoring/overlay.h"
#include "bench/scoring/saved_masks.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "reports/analysis/clip_choice.h"

namespace stepbench {
namespace {

constexpr int kClipSidePx = 400;

// The clips of one sequence, which share its pictures.
struct SequenceClips {
  const TrialSpec* spec = nullptr;
  std::vector<ClipChoice*> choices;
};

// A clip has a few frames and runs no detector, so these cost a small share of the run.
std::size_t MostClips(std::size_t sequences) {
  return std::clamp<std::size_t>(sequences / 8, 6, 48);
}

const TrialSpec* SpecOfClip(const ClipChoice& choice, const std::vector<TrialSpec>& specs) {
  const TrialRecord& record = *choice.record;
  const auto found = std::ranges::find_if(specs, [&](const TrialSpec& spec) {
    return spec.experiment_index == record.experiment_index && spec.trial == record.trial &&
           spec.control == choice.control &&
           (spec.control ? spec.control_index == record.control_index
                         : spec.condition_index == record.condition_index && !spec.unplayed);
  });
  return found == specs.end() ? nullptr : &*found;
}

class ClipFiles {
 public:
  ClipFiles(const std::filesystem::path& run, const TrialSpec& spec, int frame)
      : folder_(run / kClipFolder),
        stem_(fmt::format("e{}-c{}-t{}{}-f{}", spec.experiment_index, spec.condition_index,
                          spec.trial, spec.control ? "-control" : "", frame)) {}

  // Both return the name of the file.
  [[nodiscard]] std::string SavePicture(const std::string& name, const cv::Mat3b& picture) const {
    return Save(name + ".jpg", Shrunk(picture, kClipSidePx), {cv::IMWRITE_JPEG_QUALITY, 72});
  }
  [[nodiscard]] std::string SaveLayer(int detector, const OverlayLayer& layer) const {
    return Save(fmt::format("d{}-{}.png", detector, layer.colour.name),
                Transparency(layer, kClipSidePx), {cv::IMWRITE_PNG_COMPRESSION, 4});
  }

 private:
  [[nodiscard]] std::string Save(const std::filesystem::path& ending, const cv::Mat& image,
                                 const std::vector<int>& settings) const {
    std::vector<uchar> bytes;
    cv::imencode(ending.extension().string(), image, bytes, settings);
    std::string name = stem_ + "-" + ending.string();
    WriteFile(folder_ / name, std::string(bytes.begin(), bytes.end()));
    return name;
  }

  std::filesystem::path folder_;
  std::string stem_;
};

// One detector's part in one frame.
struct ClipPart {
  const TrialRecord* record = nullptr;
  ClipFrame* frame = nullptr;
  PackedImage positives;
};

std::map<int, std::vector<ClipPart>> ClipPartsByFrame(const SequenceClips& sequence,
                                                      const std::filesystem::path& run) {
  std::map<int, std::vector<ClipPart>> parts;
  for (ClipChoice* choice : sequence.choices) {
    const Masks masks = LoadMasks(run, *sequence.spec, choice->record->detector_index);
    std::erase_if(choice->clip.frames,
                  [&](const ClipFrame& frame) { return !masks.contains(frame.index); });
    for (ClipFrame& frame : choice->clip.frames) {
      parts[frame.index].push_back({choice->record, &frame, masks.at(frame.index)});
    }
  }
  return parts;
}

void DrawSequence(const SequenceClips& sequence, const SequenceOpener& open,
                  const std::filesystem::path& run) {
  const std::unique_ptr<KnownSequence> source = open(*sequence.spec);
  for (const auto& [index, parts] : ClipPartsByFrame(sequence, run)) {
    const Capture capture =
        source->Read(index, {.colour = true, .depth = true}, /*with_truth=*/true);
    const ClipFiles files(run, *sequence.spec, index);
    const std::map<std::string, std::string> pictures = {
        {"colour", files.SavePicture("colour", capture.frame.colour.value().bgr)},
        {"depth", files.SavePicture("depth", DepthPicture(capture.frame.depth.value()))}};
    for (const auto& [record, frame, positives] : parts) {
      frame->files = pictures;
      const AnswerKey key(capture.truth.value(), record->task);
      for (const OverlayLayer& layer : ScoredLayers(positives.Unpack(), key)) {
        if (cv::countNonZero(layer.mask) > 0) {
          frame->files[std::string(layer.colour.name)] =
              files.SaveLayer(record->detector_index, layer);
        }
      }
    }
  }
}

std::vector<SequenceClips> GroupBySequence(std::vector<ClipChoice>& choices,
                                           const std::vector<TrialSpec>& specs) {
  std::vector<SequenceClips> sequences;
  for (ClipChoice& choice : choices) {
    const TrialSpec* spec = SpecOfClip(choice, specs);
    choice.clip.sequence = spec->SequenceName();
    const auto known = std::ranges::find(sequences, spec, &SequenceClips::spec);
    (known != sequences.end() ? *known : sequences.emplace_back(SequenceClips{spec}))
        .choices.push_back(&choice);
  }
  return sequences;
}

}  // namespace

void DrawExamples(const std::vector<TrialSpec>& specs, const SequenceOpener& open,
                  const std::vector<TrialRecord>& records, const std::filesystem::path& run) {
  std::vector<ClipChoice> choices = ChooseClips(records);
  std::erase_if(choices, [&](const ClipChoice& c) { return SpecOfClip(c, specs) == nullptr; });
  choices.resize(std::min(choices.size(), MostClips(specs.size())));

  const std::vector<SequenceClips> sequences = GroupBySequence(choices, specs);
  ParallelFor(static_cast<int>(sequences.size()),
              [&](int index) { DrawSequence(sequences[index], open, run); });

  std::vector<Clip> clips;
  for (ClipChoice& choice : choices) {
    if (!choice.clip.frames.empty()) {
      clips.push_back(std::move(choice.clip));
    }
  }
  SaveClips(run, clips);
}

}  // namespace stepbench
