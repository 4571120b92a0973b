#include "core/io/recording/recording.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/io/recording/image_folder.h"
#include "core/os/files.h"
#include "core/random.h"

namespace stepbench {

namespace fs = std::filesystem;

Recording::Recording(const fs::path& path, const RecordingOptions& options) : path_(path) {
  RequireWithin("--rate", options.rate_hz.value_or(1), 0.001, 10000);
  RequireWithin("--max-time-difference", options.max_time_difference_s, 0, 1);
  if (!fs::exists(path)) {
    throw InputError("{} does not exist. Check the path.", path.string());
  }
  if (fs::is_directory(path)) {
    ListFolder(options);
  } else {
    ListVideo(video_.emplace(path), options);
  }
  std::map<std::string, fs::path> named;
  for (const RecordedFrame& frame : frames_) {
    const fs::path& file = HasColour() ? frame.colour : frame.depth;
    if (const auto [earlier, added] = named.emplace(frame.name, file); !added) {
      throw InputError("{} and {} would share one mask. Give each frame a name of its own.",
                       earlier->second.string(), file.string());
    }
  }
}

void Recording::ListVideo(VideoFile& video, const RecordingOptions& options) {
  const std::vector<double> times_s = video.Times();
  for (int i = 0; i < std::ssize(times_s); ++i) {
    frames_.push_back({.name = fs::path(FrameFileName(i)).stem(),
                       .time_s = options.rate_hz ? i / *options.rate_hz : times_s[i],
                       .colour = path_});
  }
  if (video.StatedFrameCount() > std::ssize(times_s) + 1) {
    notes_.push_back(fmt::format("Only {} of the {} frames that the video states can be decoded.",
                                 times_s.size(), video.StatedFrameCount()));
  }
}

void Recording::ListFolder(const RecordingOptions& options) {
  const auto [colour, depth, paired_by_time, timed, notes] = FindImages(path_, options.rate_hz);
  timed_ = timed;
  notes_ = notes;
  if (colour.empty()) {
    for (const auto& [time_s, file] : depth) {
      frames_.push_back({file.stem(), time_s, {}, file, time_s});
    }
    return;
  }
  const Partners partners = paired_by_time
                                ? PartnersByTime(colour, depth, options.max_time_difference_s)
                                : PartnersByName(colour, depth);
  std::size_t pairs = 0;
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const auto& [time_s, file] = colour[i];
    RecordedFrame& frame = frames_.emplace_back(RecordedFrame{file.stem(), time_s, file});
    if (const std::optional<std::size_t> partner = partners[i]) {
      frame.depth = depth[*partner].path;
      frame.depth_time_s = paired_by_time ? depth[*partner].time_s : time_s;
      ++pairs;
    }
  }
  if (!depth.empty() && pairs < std::max(colour.size(), depth.size())) {
    notes_.push_back(fmt::format(
        "{} of {} colour images and {} of {} depth images have no partner {}.",
        colour.size() - pairs, colour.size(), depth.size() - pairs, depth.size(),
        paired_by_time
            ? fmt::format("within {} s (--max-time-difference)", options.max_time_difference_s)
            : "of the same name"));
  }
}

std::string Recording::Name() const { return fs::canonical(path_).filename(); }

bool Recording::HasDepth() const {
  return std::ranges::any_of(frames_, [](const RecordedFrame& f) { return !f.depth.empty(); });
}

cv::Mat3b Recording::ReadColour(int index) {
  if (video_) {
    return video_->Read(index);
  }
  const RecordedFrame& frame = frames_[index];
  if (!orientation_) {
    const auto pair = std::ranges::find_if(frames_, [](const auto& f) { return !f.depth.empty(); });
    orientation_ = pair == frames_.end() ? Orientation::kAsShown
                                         : OrientationBeside(frame.colour, pair->depth);
  }
  return ReadColourImage(frame.colour, *orientation_);
}

std::string Recording::Fingerprint() const {
  const RecordedFrame& last = frames_.back();
  const std::string content = video_ ? std::to_string(fs::file_size(path_))
                                     : ReadFile(HasColour() ? last.colour : last.depth);
  Random hash = Random(frames_.size()).Fork(content);
  std::error_code absent;
  for (const RecordedFrame& frame : frames_) {
    hash = hash.Fork(fs::file_size(frame.colour, absent)).Fork(fs::file_size(frame.depth, absent));
  }
  return fmt::format("{:016x}", hash.Bits());
}

}  // namespace stepbench
