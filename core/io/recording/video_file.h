#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/io/recording/video_decoder.h"

namespace stepbench {

// A video as a player shows it: turned or mirrored as the file says, and timed from its first
// frame. Frames are decoded in order, because seeking is not exact in every format.
class VideoFile {
 public:
  explicit VideoFile(const std::filesystem::path& path);

  // Each frame's own time, which need not be evenly spaced. It decodes the whole file.
  [[nodiscard]] std::vector<double> Times();

  // What the file's header promises, or 0.
  [[nodiscard]] int StatedFrameCount() const;

  [[nodiscard]] cv::Mat3b Read(int index);

 private:
  void Rewind();

  std::filesystem::path path_;
  std::shared_ptr<VideoDecoder> decoder_;
  int decoded_ = 0;
};

}  // namespace stepbench
