#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <opencv2/core.hpp>

namespace cv {
class VideoCapture;
}  // namespace cv

namespace stepbench {

// Frames are decoded in order, because seeking is not exact in every format.
class VideoFile {
 public:
  explicit VideoFile(const std::filesystem::path& path);

  // Each frame's own time, which need not be evenly spaced. It decodes the whole file.
  [[nodiscard]] std::vector<double> Times();

  // What the file's header promises.
  [[nodiscard]] int StatedFrameCount() const;

  [[nodiscard]] cv::Mat3b Read(int index);

 private:
  void Rewind();

  std::filesystem::path path_;
  std::shared_ptr<cv::VideoCapture> capture_;
  int grabbed_ = 0;
};

}  // namespace stepbench
