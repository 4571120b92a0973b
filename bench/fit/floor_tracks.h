#pragma once

#include <vector>

#include "bench/recording/playback.h"

// Points of the floor, followed from one colour image to another.
namespace stepbench {

struct FloorTrack {
  Eigen::Vector3d earlier;  // Rays, at depth 1.
  Eigen::Vector3d later;
  double brighter_stops = 0;
};

// Two frames of a robot that moves, grey and at most 400 pixels wide.
class FramePair {
 public:
  FramePair(const Frame& earlier, const Frame& later);

  [[nodiscard]] const Intrinsics& camera() const { return camera_; }
  [[nodiscard]] const std::array<double, 2>& times_s() const { return times_s_; }

  // The earlier image is first warped as the guess would move the floor, since from a low camera
  // it changes too much to be followed otherwise. The tracks do not depend on a guess being right.
  [[nodiscard]] std::vector<FloorTrack> Track(const Eigen::Isometry3d& base_from_camera,
                                              const PlanarPose& earlier_from_later) const;

  // The light parts of the near floor over its dark ones, in linear light.
  [[nodiscard]] double Contrast() const;

 private:
  Intrinsics camera_;
  std::array<double, 2> times_s_;
  cv::Mat1b earlier_;
  cv::Mat1b later_;
  std::vector<cv::Mat> later_pyramid_;
  std::vector<cv::Point2f> corners_;
};

struct FramePairs {
  std::vector<FramePair> pairs;
  int stride = 1;  // Frames are so many apart, so that a slow robot gets somewhere.
};

// At most `most`, from all over the frames from `first` up to `end`.
[[nodiscard]] FramePairs PairsInMotion(Playback& playback, int first, int end, int most);

// earlier_from_later by the poses, once `lag_s` is added to the frames' times.
[[nodiscard]] std::optional<PlanarPose> MoveBetween(const Playback& playback,
                                                    const std::array<double, 2>& times_s,
                                                    double lag_s = 0);

}  // namespace stepbench
