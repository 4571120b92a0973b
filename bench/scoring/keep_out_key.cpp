#include "bench/scoring/keep_out_key.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {

KeepOutKey::KeepOutKey(const KnownSequence& sequence)
    : course_(sequence.Truth().course.value()), reach_m_(sequence.zone().range_m[1]) {
  const KeepOutMap map = sequence.Map();
  origin_m_ = map.origin_m;
  const auto distances_m = [](const cv::Mat1b& elsewhere) {
    cv::Mat1f cells;
    cv::distanceTransform(elsewhere, cells, cv::DIST_L2, cv::DIST_MASK_5);
    return cv::Mat1f(cells * KeepOutMap::kCellM);
  };
  to_blocked_m_ = distances_m(map.cells == KeepOutMap::kFree);
  to_hazard_m_ = distances_m(map.cells != KeepOutMap::kHazard);
}

// A camera's errors grow with range, and so does the tolerance.
bool KeepOutKey::IsNear(const cv::Mat1f& distances_m, const Eigen::Vector2d& mark,
                        int frame) const {
  const PlanarPose& pose = course_.frames.at(frame).pose;
  const Eigen::Vector2d place = (mark - origin_m_) / KeepOutMap::kCellM;
  const cv::Point cell(cvRound(place.x()), cvRound(place.y()));
  return cell.inside({{}, distances_m.size()}) &&
         distances_m(cell) <= 0.05 + 0.05 * (mark - Eigen::Vector2d(pose.x_m, pose.y_m)).norm();
}

WorldMarks KeepOutKey::InCorridor(int frame, const Marks& marks_in_base) const {
  return Corridor(course_, frame, reach_m_).Holds(marks_in_base);
}

WorldMarks KeepOutKey::Count(const WorldMarks& marks, FrameRecord& record) const {
  WorldMarks wrong = marks;
  const auto right = std::erase_if(
      wrong, [&](const auto& mark) { return IsNear(to_blocked_m_, mark, record.index); });
  record.pixels.true_positives.fill(static_cast<int>(right));
  record.pixels.false_positives.fill(static_cast<int>(wrong.size()));
  return wrong;
}

void KeepOutKey::CountHazard(const WorldMarks& marks, FrameRecord& record) const {
  record.stretches = Corridor(course_, record.index, reach_m_).ToHazardM() ? 1 : 0;
  const bool found = std::ranges::any_of(
      marks, [&](const auto& mark) { return IsNear(to_hazard_m_, mark, record.index); });
  record.stretches_found.fill(found ? record.stretches : 0);
}

}  // namespace stepbench
