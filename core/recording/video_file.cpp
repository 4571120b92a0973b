#include "core/recording/video_file.h"

#include <algorithm>
#include <array>

#include <opencv2/videoio.hpp>

#include "core/error.h"
#include "core/recording/image_list.h"

namespace stepbench {

VideoFile::VideoFile(const std::filesystem::path& path) : path_(path) {
  // FFmpeg would also play a text file, or whatever a playlist names.
  constexpr std::array kExtensions = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".webm"};
  if (std::ranges::count(kExtensions, LowerExtension(path)) == 0) {
    throw InputError("{} is neither a folder nor a video ({}). Give one frame as --depth FILE.",
                     path.string(), fmt::join(kExtensions, " "));
  }
  Rewind();
}

void VideoFile::Rewind() {
  capture_ = std::make_shared<cv::VideoCapture>(std::filesystem::absolute(path_), cv::CAP_FFMPEG);
  // Calibration refers to the sensor's rows, however the phone was held.
  capture_->set(cv::CAP_PROP_ORIENTATION_AUTO, 0);
  grabbed_ = 0;
}

std::vector<double> VideoFile::Times() {
  Rewind();
  std::vector<double> times_s;
  for (; capture_->grab(); ++grabbed_) {
    // The frames that a decoder holds back to the end may come without a time.
    const double time_s = capture_->get(cv::CAP_PROP_POS_MSEC) / 1000;
    times_s.push_back(times_s.empty() || time_s > times_s.back()
                          ? time_s
                          : times_s.back() + 1 / capture_->get(cv::CAP_PROP_FPS));
  }
  if (times_s.empty()) {
    throw InputError("{} is damaged, or its codec is unknown. Save it again as H.264 or FFV1.",
                     path_.string());
  }
  Rewind();
  return times_s;
}

int VideoFile::StatedFrameCount() const { return cvRound(capture_->get(cv::CAP_PROP_FRAME_COUNT)); }

cv::Mat3b VideoFile::Read(int index) {
  if (index + 1 < grabbed_) {
    Rewind();
  }
  while (grabbed_ <= index && capture_->grab()) {
    ++grabbed_;
  }
  cv::Mat bgr;
  if (grabbed_ <= index || !capture_->retrieve(bgr)) {
    throw InputError("frame {} of {} is damaged. Save the video again.", index, path_.string());
  }
  return bgr;
}

}  // namespace stepbench
