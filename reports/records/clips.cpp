#include "reports/records/clips.h"

#include "core/io/json.h"

namespace stepbench {

void SaveClips(const std::filesystem::path& run, const std::vector<Clip>& clips) {
  Json index = Json::array();
  for (const Clip& clip : clips) {
    Json frames = Json::array();
    for (const ClipFrame& frame : clip.frames) {
      frames.push_back(
          {{"index", frame.index}, {"caption", frame.caption}, {"files", frame.files}});
    }
    index.push_back({{"experiment", clip.experiment},
                     {"detector", clip.detector},
                     {"condition", ConditionToJson(clip.condition)},
                     {"sequence", clip.sequence},
                     {"kind", clip.kind},
                     {"reason", clip.reason},
                     {"key_frame", clip.key_frame},
                     {"frames", frames}});
  }
  WriteJson(run / kClipIndexFile, index);
}

}  // namespace stepbench
