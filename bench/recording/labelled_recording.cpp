#include "bench/recording/labelled_recording.h"

#include <algorithm>
#include <limits>

#include <opencv2/imgproc.hpp>

#include "bench/recording/labels.h"
#include "core/io/image_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

cv::Mat ScaledToLabels(const cv::Mat& image, cv::Size size) {
  cv::Mat scaled;
  cv::resize(image, scaled, size, 0, 0, cv::INTER_NEAREST_EXACT);
  return scaled;
}

}  // namespace

LabelledRecording::LabelledRecording(Recording recording, LabelOptions options, Task task,
                                     const Zone& zone)
    : recording_(std::move(recording)), options_(std::move(options)), task_(task), zone_(zone) {
  if (options_.hazard_free) {
    TakeAsFree();
    return;
  }
  const std::vector<fs::path> files = FindLabels(recording_, options_);
  labels_ = ImagesByFrame(recording_, files);
  const auto labelled = std::ssize(labels_) - std::ranges::count(labels_, fs::path());
  if (labelled == 0) {
    throw InputError("no label mask is named after a frame: {} is not like {}.png. Rename them.",
                     files.front().string(), recording_.frames().front().name);
  }
  notes_.push_back(fmt::format("{} of {} frames have labels.", labelled, labels_.size()));
  if (labelled < std::ssize(files)) {
    notes_.push_back(
        fmt::format("{} label masks are named after no frame.", std::ssize(files) - labelled));
  }
  CheckLabels();
}

void LabelledRecording::TakeAsFree() {
  if (options_ != LabelOptions{.hazard_free = true}) {
    throw InputError("--hazard-free takes no labels. Leave out either it or the labels' options.");
  }
  labels_.resize(recording_.frames().size());
  const cv::Size size = recording_.HasColour()
                            ? recording_.ReadColour(0).size()
                            : ReadImage(recording_.frames().front().depth).size();
  calibration_.camera = {.width_px = size.width, .height_px = size.height};
}

void LabelledRecording::CheckLabels() {
  bool any_hazard = false;
  Intrinsics& camera = calibration_.camera;
  for (const fs::path& path : labels_) {
    if (path.empty()) {
      continue;
    }
    const cv::Mat1w target = ReadLabels(path, options_, task_, zone_).target;
    if (camera.Size().empty()) {
      camera = {.width_px = target.cols, .height_px = target.rows};
    }
    RequireImageSize(target, camera.Size(), path);
    any_hazard = any_hazard || cv::countNonZero(target) > 0;
  }
  if (!any_hazard && !options_.hazard.empty()) {
    throw InputError("no scored pixel of the labels is {}. Check --label-value.",
                     fmt::join(options_.hazard, " or "));
  }
}

SequenceTruth LabelledRecording::Truth() const {
  SequenceTruth truth{.has_hazard = !options_.hazard_free, .tasks = {task_}};
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    truth.frames.push_back({.time_s = recording_.frames()[i].time_s,
                            .scored = options_.hazard_free || !labels_[i].empty(),
                            .distance_m = std::numeric_limits<double>::quiet_NaN()});
  }
  return truth;
}

Capture LabelledRecording::Read(int index, Channels channels, bool with_truth) {
  const RecordedFrame& files = recording_.frames()[index];
  const cv::Size size = calibration_.camera.Size();
  Capture capture{.frame = {.time_s = files.time_s}};
  if (channels.colour) {
    capture.frame.colour = {files.colour.empty()
                                ? cv::Mat(cv::Mat3b::zeros(size))
                                : ScaledToLabels(recording_.ReadColour(index), size)};
  }
  if (channels.depth) {
    // A picture of depth shows only ratios, so any scale does that keeps it within 16 bits.
    const auto counts = [&] {
      const cv::Mat1w in_metres = ReadDepthImage(files.depth, 1).counts;
      return cv::countNonZero(in_metres) > 0 ? in_metres : ReadDepthImage(files.depth, 1000).counts;
    };
    capture.frame.depth = {files.depth.empty() ? cv::Mat(cv::Mat1w::zeros(size))
                                               : ScaledToLabels(counts(), size)};
  }
  if (with_truth) {
    capture.truth = options_.hazard_free ? BareGround(size, zone_)
                                         : ReadLabels(labels_[index], options_, task_, zone_);
  }
  return capture;
}

}  // namespace stepbench
