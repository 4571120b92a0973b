#include "bench/training/patch_set.h"

#include "bench/progress.h"
#include "core/io/json.h"
#include "core/os/parallel.h"
#include "detectors/patch_cnn/network_input.h"

namespace stepbench {
namespace {

constexpr Architecture kMaster{.inputs = {.rgb = true, .grey = true, .depth = true},
                               .patch_px = 64};
constexpr int kMasterType = CV_16SC(8);
constexpr double kMasterScale = 32767;

using PatchesByClass = std::array<std::vector<LabelledPatch>, kPatchClasses>;

void CutMasters(MiningFrame source, const PaperMining& options,
                const std::array<int, kPatchClasses>& most, bool ransac, Random random,
                PatchesByClass& patches) {
  const auto centres = PatchCentres(source, options, most, random);
  Frame& frame = source.capture.frame;
  const cv::Size size = frame.depth->counts.size();
  if (!frame.colour) {
    frame.colour = {cv::Mat3b::zeros(size), frame.depth->camera};
  }
  InputPlanes inputs = kMaster.inputs;
  inputs.ransac = ransac;
  const cv::Rect area = InputArea(kMaster, {{}, size});
  const cv::Mat input = NetworkInput(frame, area, inputs);
  for (int kind = 0; kind < kPatchClasses; ++kind) {
    for (const cv::Point centre : centres[kind]) {
      LabelledPatch& patch = patches[kind].emplace_back(cv::Mat(), static_cast<PatchClass>(kind));
      input(InputArea(kMaster, {centre, cv::Size(1, 1)}) - area.tl())
          .convertTo(patch.pixels, CV_16S, kMasterScale);
    }
  }
}

// Takes one patch from each scene in turn.
PatchSet DealPatches(const std::vector<PatchesByClass>& found,
                     std::array<int, kPatchClasses> wanted) {
  PatchSet patches(found.size());
  for (int kind = 0; kind < kPatchClasses; ++kind) {
    for (int round = 0, before = 0; before != wanted[kind]; ++round) {
      before = wanted[kind];
      for (std::size_t scene = 0; scene < found.size() && wanted[kind] > 0; ++scene) {
        if (round < std::ssize(found[scene][kind])) {
          patches[scene].push_back(found[scene][kind][round]);
          --wanted[kind];
        }
      }
    }
  }
  return patches;
}

// Pairs of a master's channel and the network's, for cv::mixChannels.
std::vector<int> ChannelPairs(const InputPlanes& inputs) {
  const std::array kept = {inputs.rgb,   inputs.rgb,     inputs.rgb,     inputs.grey,
                           inputs.depth, inputs.normals, inputs.normals, inputs.normals};
  std::vector<int> pairs;
  for (int from = 0, to = 0; from < std::ssize(kept); ++from) {
    if (kept[from]) {
      pairs.insert(pairs.end(), {from, to++});
    }
  }
  return pairs;
}

}  // namespace

PatchSet MineMasterPatches(const SceneSource& scenes, const PaperMining& options, bool ransac,
                           Random random, Observer& observer) {
  constexpr int kSpare = 3;  // Many scenes lack a class, and the others make up for them.
  std::vector<PatchesByClass> found(scenes.count);
  Progress progress(observer, "Scenes", scenes.count);
  ParallelFor(scenes.count, [&](int scene) {
    const std::vector<MiningFrame> frames = scenes.read(scene);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      std::array<int, kPatchClasses> most = options.counts;
      for (int& count : most) {
        count = cv::divUp(kSpare * count, scenes.count * static_cast<unsigned>(frames.size()));
      }
      CutMasters(frames[i], options, most, ransac, random.Fork(scene).Fork(i), found[scene]);
    }
    progress.Advance();
  });
  return DealPatches(found, options.counts);
}

void SaveMasterPatches(const std::filesystem::path& path, const PatchSet& masters) {
  Json scenes = Json::array();
  for (const std::vector<LabelledPatch>& patches : masters) {
    Json& scene = scenes.emplace_back(Json::array());
    for (const auto& [pixels, label] : patches) {
      scene.push_back({label, Json::binary({pixels.datastart, pixels.dataend})});
    }
  }
  std::string bytes;
  Json::to_cbor(scenes, bytes);
  WriteFile(path, bytes);
}

PatchSet LoadMasterPatches(const std::filesystem::path& path) {
  const auto refuse = [&] {
    throw InputError("{} is damaged. Remove it, and it will be mined again.", path.string());
  };
  PatchSet masters;
  try {
    for (const Json& scene : ParseCbor(ReadFile(path))) {
      std::vector<LabelledPatch>& patches = masters.emplace_back();
      for (const Json& patch : scene) {
        const cv::Mat pixels(kMaster.patch_px, kMaster.patch_px, kMasterType);
        const auto& bytes = patch.at(1).get_binary();
        if (std::ssize(bytes) != pixels.dataend - pixels.datastart ||
            patch.at(0) >= kPatchClasses) {
          refuse();
        }
        std::ranges::copy(bytes, pixels.data);
        patches.push_back({pixels, patch.at(0).get<PatchClass>()});
      }
    }
  } catch (const Json::exception&) {
    refuse();
  }
  return masters;
}

PatchSet NarrowPatches(PatchSet masters, const Architecture& architecture) {
  const cv::Rect middle = InputArea(architecture, {kMaster.Centre(), kMaster.Centre(), 1, 1});
  const std::vector<int> pairs = ChannelPairs(architecture.inputs);
  for (LabelledPatch& patch : std::views::join(masters)) {
    const cv::Mat master = patch.pixels(middle);
    cv::Mat narrow(middle.size(), CV_16SC(architecture.inputs.Count()));
    cv::mixChannels(&master, 1, &narrow, 1, pairs.data(), pairs.size() / 2);
    narrow.convertTo(patch.pixels, CV_32F, 1 / kMasterScale);
  }
  return masters;
}

}  // namespace stepbench
