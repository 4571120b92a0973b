#include "bench/fit/floor_tracks.h"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "core/median.h"
#include "core/units.h"
#include "detectors/common/plane_homography.h"

namespace stepbench {
namespace {

constexpr int kWindowPx = 17;
constexpr int kPyramidLevels = 2;
constexpr double kGamma = 2.2;

Intrinsics TrackedCamera(const Intrinsics& camera) {
  constexpr int kWidestPx = 400;
  return camera.Resized(camera.Size() / ((camera.width_px + kWidestPx - 1) / kWidestPx));
}

cv::Mat1b GreyOf(const Frame& frame, cv::Size size) {
  cv::Mat1b grey;
  cv::cvtColor(frame.colour.value().bgr, grey, cv::COLOR_BGR2GRAY);
  cv::resize(grey, grey, size, 0, 0, cv::INTER_AREA);
  return grey;
}

// With the same contrast everywhere, so that neither exposure nor shading matters.
std::vector<cv::Mat> DetailPyramid(const cv::Mat1b& grey) {
  constexpr float kNoiseVariance = 9;
  const cv::Size around(31, 31);
  cv::Mat1f detail;
  cv::Mat1f mean;
  grey.convertTo(detail, CV_32F);
  cv::blur(detail, mean, around);
  detail -= mean;
  cv::blur(detail.mul(detail), mean, around);
  cv::sqrt(mean + kNoiseVariance, mean);
  cv::Mat1b picture;
  cv::Mat1f(detail / mean).convertTo(picture, CV_8U, 45, 128);
  std::vector<cv::Mat> pyramid;
  cv::buildOpticalFlowPyramid(picture, pyramid, {kWindowPx, kWindowPx}, kPyramidLevels);
  return pyramid;
}

// Points that are lost, or that do not look alike, are moved far outside the image.
std::vector<cv::Point2f> Follow(const std::vector<cv::Mat>& from, const std::vector<cv::Mat>& to,
                                const std::vector<cv::Point2f>& points) {
  constexpr float kMostUnlikeness = 20;
  std::vector<cv::Point2f> found;
  std::vector<uchar> kept;
  std::vector<float> unlikeness;
  cv::calcOpticalFlowPyrLK(from, to, points, found, kept, unlikeness, {kWindowPx, kWindowPx},
                           kPyramidLevels,
                           {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 15, 0.02});
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i] = kept[i] != 0 && unlikeness[i] < kMostUnlikeness ? found[i] : cv::Point2f(-100, -100);
  }
  return found;
}

double MeanAround(const cv::Mat1b& image, cv::Point middle) {
  return 1 + cv::mean(image(cv::Rect(middle - cv::Point(4, 4), cv::Size(9, 9))))[0];
}

bool GoesSomewhere(const PlanarPose& move) {
  return std::hypot(move.x_m, move.y_m) > 0.004 || std::abs(move.yaw_rad) > Radians(1);
}

}  // namespace

FramePair::FramePair(const Frame& earlier, const Frame& later)
    : camera_(TrackedCamera(later.colour.value().camera)),
      times_s_{earlier.time_s, later.time_s},
      earlier_(GreyOf(earlier, camera_.Size())),
      later_(GreyOf(later, camera_.Size())),
      later_pyramid_(DetailPyramid(later_)) {
  cv::goodFeaturesToTrack(later_pyramid_.front(), corners_, 400, 0.01, 9, cv::noArray(), 7);
}

std::vector<FloorTrack> FramePair::Track(const Eigen::Isometry3d& base_from_camera,
                                         const PlanarPose& earlier_from_later) const {
  constexpr std::size_t kMostTracks = 100;
  const cv::Rect image({}, camera_.Size());
  const EarlierPixels was =
      TraceBack({camera_, base_from_camera}, image, earlier_from_later.Isometry());
  cv::Mat1b inside;
  cv::erode(was.valid, inside, cv::Mat1b::ones(11, 11), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  const auto is_inside = [&](cv::Point p) { return image.contains(p) && inside(p) != 0; };
  std::vector<cv::Point2f> corners;
  std::ranges::copy_if(corners_, std::back_inserter(corners), is_inside);
  corners.resize(std::min(corners.size(), kMostTracks));
  if (corners.empty()) {
    return {};
  }
  cv::Mat1b warped;
  cv::remap(earlier_, warped, was.position, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  later_.copyTo(warped, ~was.valid);
  const std::vector<cv::Mat> pyramid = DetailPyramid(warped);
  const std::vector<cv::Point2f> found = Follow(later_pyramid_, pyramid, corners);
  const std::vector<cv::Point2f> back = Follow(pyramid, later_pyramid_, found);

  std::vector<FloorTrack> tracks;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (is_inside(found[i]) && cv::norm(back[i] - corners[i]) < 0.7) {
      const cv::Point corner(cvFloor(found[i].x), cvFloor(found[i].y));
      const cv::Vec2f& origin = was.position(corner);
      const cv::Vec2f pixel =
          origin + (found[i].x - corner.x) * (was.position(corner + cv::Point(1, 0)) - origin) +
          (found[i].y - corner.y) * (was.position(corner + cv::Point(0, 1)) - origin);
      tracks.push_back(
          {camera_.Ray({pixel[0], pixel[1]}), camera_.Ray({corners[i].x, corners[i].y}),
           kGamma * std::log2(MeanAround(later_, corners[i]) / MeanAround(warped, found[i]))});
    }
  }
  return tracks;
}

double FramePair::Contrast() const {
  const cv::Mat1b near = later_.rowRange(2 * later_.rows / 3, later_.rows);
  const std::vector<int> levels(near.begin(), near.end());
  return std::pow((1.0 + RankedValue(levels, 0.95)) / (1 + RankedValue(levels, 0.05)), kGamma);
}

FramePairs PairsInMotion(Playback& playback, int first, int end, int most) {
  constexpr int kLongestStride = 16;
  const auto time_of = [&](int index) { return playback.Time(playback.indices()[index]); };
  FramePairs found;
  std::vector<int> starts;
  for (int stride = 1; stride <= kLongestStride && 4 * std::ssize(starts) < end - first;
       stride *= 2) {
    std::vector<int> moving;
    for (int index = first; index + stride < end; ++index) {
      const auto move = MoveBetween(playback, {time_of(index), time_of(index + stride)});
      if (move && GoesSomewhere(*move)) {
        moving.push_back(index);
      }
    }
    if (moving.size() > 3 * starts.size()) {
      starts = moving;
      found.stride = stride;
    }
  }
  // Images are read in order, and by one thread, since they may be a video's.
  const std::size_t count = std::min<std::size_t>(most, starts.size());
  std::pair<int, Frame> last = {-1, {}};
  for (std::size_t i = 0; i < count; ++i) {
    const int index = starts[i * starts.size() / count];
    try {
      const Frame earlier = last.first == index ? last.second : playback.ReadFrame(index, {});
      last = {index + found.stride, playback.ReadFrame(index + found.stride, {})};
      found.pairs.emplace_back(earlier, last.second);
    } catch (const UnreadableFrame&) {
      continue;  // It fails its own frame, when that is played.
    }
  }
  return found;
}

std::optional<PlanarPose> MoveBetween(const Playback& playback,
                                      const std::array<double, 2>& times_s, double lag_s) {
  const auto earlier = playback.PoseAt(times_s[0] + lag_s);
  const auto later = playback.PoseAt(times_s[1] + lag_s);
  if (!earlier || !later) {
    return std::nullopt;
  }
  return PlanarPose::Of(PlanarPose::Of(*earlier).Isometry().inverse() *
                        PlanarPose::Of(*later).Isometry());
}

}  // namespace stepbench
