#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/image_file.h"
#include "core/io/recording/recording_options.h"
#include "core/io/recording/video_file.h"

namespace stepbench {

struct RecordedFrame {
  std::string name;  // Its image's, without the extension. Masks and labels are named after it.
  double time_s = 0;
  std::filesystem::path colour;  // Either path may be empty. This one may be the video.
  std::filesystem::path depth;
  double depth_time_s = 0;
};

// A user's TUM RGB-D folder, folder of images or video. It has a frame for each colour image or, if
// there are none, for each depth image. No image is kept in memory.
class Recording {
 public:
  Recording(const std::filesystem::path& path, const RecordingOptions& options);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const std::vector<RecordedFrame>& frames() const { return frames_; }
  [[nodiscard]] bool timed() const { return timed_; }
  // Sentences on what could not be used.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] std::string Name() const;
  [[nodiscard]] bool HasColour() const { return !frames_.front().colour.empty(); }
  [[nodiscard]] bool HasDepth() const;
  [[nodiscard]] cv::Mat3b ReadColour(int index);

  // Tells recordings apart.
  [[nodiscard]] std::string Fingerprint() const;

 private:
  void ListVideo(VideoFile& video, const RecordingOptions& options);
  void ListFolder(const RecordingOptions& options);

  std::filesystem::path path_;
  std::optional<VideoFile> video_;
  std::vector<RecordedFrame> frames_;
  std::optional<Orientation> orientation_;  // Of the pictures, once one has been read.
  bool timed_ = true;
  std::vector<std::string> notes_;
};

}  // namespace stepbench
