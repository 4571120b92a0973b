#pragma once

#include <string>

#include "core/io/recording/pose_file.h"

// Poses that no robot could have are the sign of a wrong unit, axis or option. Each check refuses
// them with the likely cause, and lets a robot reverse, stop, turn on the spot, slip and jitter.
// `source` names the file in messages.
namespace stepbench {

// Of the frames, on the poses' clock.
struct FrameClock {
  double start_s = 0;
  double end_s = 0;
  double period_s = 0;
};

void CheckPoseClock(const PoseFile& file, const FrameClock& frames, const std::string& source);
void CheckSpeed(const PoseFile& file, const FrameClock& frames, const std::string& source);
void CheckRobotPoses(const PoseFile& file, const std::string& source);
void CheckCameraPoses(const PoseFile& file, const Eigen::Isometry3d& base_from_camera,
                      const std::string& source);

}  // namespace stepbench
