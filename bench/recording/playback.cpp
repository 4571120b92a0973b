#include "bench/recording/playback.h"

#include <algorithm>

#include "bench/recording/mount.h"
#include "core/error.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/recording/image_list.h"
#include "core/io/recording/pose_file.h"
#include "core/io/recording/sequence_file.h"

namespace stepbench {
namespace {

std::string CameraSource(const Recording& recording, const RecordingOptions& options) {
  for (const std::string& source :
       {options.camera, recording.HasColour() ? "" : options.depth_camera,
        EntryNamed(recording.path(), {"camera.yaml", "camera.yml"}).string()}) {
    if (!source.empty()) {
      return source;
    }
  }
  throw InputError("{} needs --camera: a calibration file, or fx,fy,cx,cy for its {} images.",
                   recording.path().string(), recording.HasColour() ? "colour" : "depth");
}

}  // namespace

Playback::Playback(Recording& recording, const RecordingOptions& options, FrameNeeds needs,
                   const Zone& zone)
    : recording_(recording),
      options_(options),
      needs_(std::move(needs)),
      zone_(zone),
      notes_(recording.notes()) {
  if (!options_.depth_scale && (options_.mount.empty() || needs_.images.depth)) {
    options_.depth_scale = GeneratedDepthScale(recording.path());
  }
  RequireImages();
  FindMotion();
  ChooseFrames();
  FitCameras();
  FindMount();
}

void Playback::RequireImages() const {
  const bool lacks_colour = needs_.images.colour && !recording_.HasColour();
  if (lacks_colour || (needs_.images.depth && !recording_.HasDepth())) {
    throw InputError("{} needs {} images, but no frame of {} has one. {}", needs_.detector,
                     lacks_colour ? "colour" : "depth", recording_.path().string(),
                     notes_.empty() ? "Choose another detector." : notes_.back());
  }
}

void Playback::FindMotion() {
  // A detector without state can use untimed images, whatever lies beside them.
  if (recording_.timed() || needs_.stateful || !options_.odometry.empty() ||
      !options_.camera_poses.empty()) {
    motion_ = RecordedMotion::Find(recording_, options_);
  }
  if (motion_) {
    notes_.push_back(motion_->note());
  } else if (needs_.odometry) {
    throw InputError("{} needs odometry, and {} has none. Give --odometry or --camera-poses.",
                     needs_.detector, recording_.path().string());
  }
  if (const auto path = EntryNamed(recording_.path(), {"gravity.txt"});
      !path.empty() && recording_.timed()) {
    gravity_ = ReadGravityFile(path);
  }
}

void Playback::ChooseFrames() {
  int without_pose = 0;
  for (int index = 0; index < std::ssize(recording_.frames()); ++index) {
    if (needs_.images.depth && recording_.frames()[index].depth.empty()) {
      continue;
    }
    if (needs_.stateful && motion_ && !HasPose(index)) {
      ++without_pose;
    } else {
      indices_.push_back(index);
    }
  }
  if (indices_.empty()) {
    throw InputError("no frame of {} has both depth and a pose. Check --time-offset.",
                     recording_.path().string());
  }
  if (without_pose > 0) {
    notes_.push_back(fmt::format(
        "{} frames have no pose, being before, after or in a gap of the poses, and are left out.",
        without_pose));
  }
}

bool Playback::UsesDepth() const {
  return needs_.images.depth || !recording_.HasColour() ||
         ((options_.mount.empty() || options_.depth_scale) && recording_.HasDepth());
}

void Playback::FitCameras() {
  const std::string source = CameraSource(recording_, options_);
  Intrinsics camera = ParseCamera(source, options_.rectified);
  if (recording_.HasColour()) {
    camera = FitToImage(camera, recording_.ReadColour(indices_.front()).size(), source);
    colour_camera_ = camera;
  }
  if (!UsesDepth()) {
    return;
  }
  const auto first = std::ranges::find_if(
      recording_.frames(), [](const RecordedFrame& frame) { return !frame.depth.empty(); });
  const cv::Size size = ReadDepthImage(first->depth, StatedDepthScale(options_)).counts.size();
  if (options_.depth_camera.empty()) {
    depth_camera_ = FitToImage(camera, size, source + ", without a --depth-camera,");
    return;
  }
  depth_camera_ = FitToImage(ParseCamera(options_.depth_camera, options_.rectified), size,
                             options_.depth_camera);
  if (recording_.HasColour()) {
    registration_.emplace(depth_camera_, colour_camera_);
  }
}

// One view may show only a wall or the top of a step, so others from later on have a say.
std::vector<DepthImage> Playback::DepthsAcrossRecording(int first) const {
  constexpr std::size_t kLaterViews = 4;
  std::vector<DepthImage> depths = {ReadDepth(first)};
  for (std::size_t i = 1; i <= kLaterViews && !options_.mount.empty(); ++i) {
    const int index = indices_[i * (indices_.size() - 1) / kLaterViews];
    try {
      depths.push_back(ReadDepth(index));
    } catch (const InputError&) {
      continue;  // It fails its own frame, when that is played.
    }
  }
  return depths;
}

void Playback::FindMount() {
  // A sensor's first images are often empty.
  std::optional<int> first;
  for (auto next = indices_.begin(); UsesDepth() && next != indices_.end(); ++next) {
    if (!recording_.frames()[*next].depth.empty()) {
      first = *next;
      if (cv::countNonZero(ReadDepth(*next).counts) > 0) {
        break;
      }
    }
  }
  const std::filesystem::path source =
      first ? recording_.frames()[*first].depth : recording_.path();
  std::vector<DepthImage> depths;
  if (first) {
    depths = DepthsAcrossRecording(*first);
    RequireDepthInRange(depths.front(), zone_, source);
  }
  const Mount mount = SettleMount(options_.mount, depths, source);
  if (!mount.note.empty()) {
    notes_.push_back(mount.note);
  }
  const bool by_depth = first && (needs_.images.depth || !recording_.HasColour());
  calibration_ = {by_depth ? depths.front().camera : colour_camera_, mount.base_from_camera};
  if (motion_) {
    motion_->SetMount(mount.base_from_camera, Time(first.value_or(indices_.front())));
  }
}

double Playback::Time(int index) const {
  const RecordedFrame& frame = recording_.frames()[index];
  return needs_.images.depth && !needs_.images.colour ? frame.depth_time_s : frame.time_s;
}

DepthImage Playback::ReadDepth(int index) const {
  const std::filesystem::path& path = recording_.frames()[index].depth;
  DepthImage depth = ReadDepthImage(path, StatedDepthScale(options_));
  RequireImageSize(depth.counts, depth_camera_.Size(), path);
  depth.camera = depth_camera_;
  return registration_ ? registration_->Apply(depth) : depth;
}

Frame Playback::ReadFrame(int index, Channels /*channels*/) {
  try {
    return Read(indices_[index]);
  } catch (const InputError& error) {
    throw UnreadableFrame("{}", error.what());
  }
}

Frame Playback::Read(int index) {
  Frame frame{.time_s = Time(index)};
  if (recording_.HasColour()) {
    frame.colour = {recording_.ReadColour(index), colour_camera_};
    RequireImageSize(frame.colour->bgr, colour_camera_.Size(), recording_.frames()[index].colour);
  }
  if (needs_.images.depth || !recording_.HasColour()) {
    frame.depth = ReadDepth(index);
  }
  const Eigen::Isometry3d odom_from_base =
      PoseAt(frame.time_s).value_or(Eigen::Isometry3d::Identity());
  frame.odom_from_base = PlanarPose::Of(odom_from_base).Quantised();
  frame.down_in_camera =
      (gravity_ ? gravity_->At(frame.time_s) : std::nullopt)
          .value_or(DownInCamera(odom_from_base * calibration_.base_from_camera));
  return frame;
}

}  // namespace stepbench
