#include "core/io/recording/video_file.h"

#include <algorithm>
#include <array>

#include "core/os/files.h"
#include "core/os/module.h"

namespace stepbench {

std::vector<Resource> VideoModule();  // Defined by stepbench_embed.

VideoFile::VideoFile(const std::filesystem::path& path) : path_(path) {
  constexpr std::array kExtensions = {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".webm"};
  if (std::ranges::count(kExtensions, LowerExtension(path)) == 0) {
    throw InputError("{} is neither a folder nor a video ({}). Give one frame as --depth FILE.",
                     path.string(), fmt::join(kExtensions, " "));
  }
  Rewind();
}

void VideoFile::Rewind() {
  static const void* const opener = LoadModule(VideoModule().front(), "kStepbenchOpenVideo");
  decoder_ = (*static_cast<const VideoOpener*>(opener))(path_);
  decoded_ = 0;
}

std::vector<double> VideoFile::Times() {
  Rewind();
  std::vector<double> times_s;
  while (decoder_->Advance()) {
    // The frames that a decoder holds back to the end may come without a time.
    const double time_s = decoder_->TimeS().value_or(times_s.empty() ? 0 : times_s.back());
    times_s.push_back(times_s.empty() || time_s > times_s.back()
                          ? time_s
                          : times_s.back() + decoder_->UsualPeriodS());
  }
  if (times_s.empty()) {
    RefuseVideo(path_);
  }
  for (const double start_s = times_s.front(); double& time_s : times_s) {
    time_s -= start_s;
  }
  Rewind();
  return times_s;
}

int VideoFile::StatedFrameCount() const { return decoder_->StatedCount(); }

cv::Mat3b VideoFile::Read(int index) {
  if (index + 1 < decoded_) {
    Rewind();
  }
  while (decoded_ <= index && decoder_->Advance()) {
    ++decoded_;
  }
  cv::Mat3b bgr = decoded_ > index ? decoder_->Picture() : cv::Mat3b();
  if (bgr.empty()) {
    throw InputError("frame {} of {} is damaged. Save the video again.", index, path_.string());
  }
  return bgr;
}

}  // namespace stepbench
