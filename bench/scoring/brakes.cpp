#include "bench/scoring/brakes.h"

#include "core/units.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

constexpr double kWholeWayM = 40;

struct Progress1D {
  double travelled_m;
  double speed_mps;
};

// The way's last leg goes on beyond its end.
Progress1D ProgressAt(const std::vector<Waypoint>& way, double time_s) {
  const auto next =
      std::ranges::upper_bound(way.begin() + 1, way.end() - 1, time_s, {}, &Waypoint::time_s);
  const Waypoint& last = next[-1];
  const double speed_mps = (next->travelled_m - last.travelled_m) / (next->time_s - last.time_s);
  return {last.travelled_m + speed_mps * (time_s - last.time_s), speed_mps};
}

void AddMillimetres(const Eigen::Vector2d& point, std::vector<int>& flat) {
  flat.insert(flat.end(), {cvRound(1000 * point.x()), cvRound(1000 * point.y())});
}

}  // namespace

std::optional<Brakes> Brakes::For(const Course& course, double reach_m, double confirm_s) {
  const std::optional<double> hazard_m =
      course.way.size() < 2 ? std::nullopt : Corridor(course, 0, kWholeWayM).ToHazardM();
  if (!hazard_m) {
    return std::nullopt;
  }
  return Brakes(course, reach_m, confirm_s,
                *hazard_m - course.camera_forward_m - course.robot.overhang_m);
}

void Brakes::Take(int frame, const Marks& marks_in_base, double busy_s) {
  WorldMarks held = Corridor(*course_, frame, reach_m_).Holds(marks_in_base);
  if (held.empty()) {
    marked_since_s_.reset();
    return;
  }
  const double time_s = course_->frames[frame].time_s;
  marked_since_s_ = marked_since_s_.value_or(time_s);
  frame_ = frame;
  marks_ = std::move(held);
  if (time_s - *marked_since_s_ >= confirm_s_ - kTimeSlackS) {
    applied_s_ = time_s + busy_s + course_->robot.latency_s;
  }
}

Stop Brakes::Outcome() const {
  const Course& course = *course_;
  const Robot& robot = course.robot;
  // A robot that is never warned learns of the hazard as it gets there.
  const auto there = std::ranges::lower_bound(course.way.begin() + 1, course.way.end() - 1,
                                              contact_m_, {}, &Waypoint::travelled_m);
  const double arriving_mps = std::max(ProgressAt(course.way, there[-1].time_s).speed_mps, 1e-3);
  const double contact_s = there->time_s - (there->travelled_m - contact_m_) / arriving_mps;
  const double braking_s = std::min(applied_s_.value_or(HUGE_VAL), contact_s + robot.latency_s);
  const auto rest_if_braking_m = [&](double time_s) {
    const auto [travelled_m, speed_mps] = ProgressAt(course.way, time_s);
    return travelled_m + Square(speed_mps) / (2 * robot.braking_mps2);
  };
  // A path may halt more sharply than the brakes can, and that must not save the robot.
  double rest_m = rest_if_braking_m(braking_s);
  for (const Waypoint& passed : course.way) {
    rest_m =
        passed.time_s < braking_s ? std::max(rest_m, rest_if_braking_m(passed.time_s)) : rest_m;
  }

  const Corridor corridor(course, 0, kWholeWayM);
  const double front_m = course.camera_forward_m + robot.overhang_m;
  Stop stop{.margin_m = std::round(1e6 * (contact_m_ - rest_m)) / 1e6,
            .warned = applied(),
            .width_m = robot.width_m};
  constexpr int kLegs = 8;
  for (int leg = 0; leg <= kLegs; ++leg) {
    AddMillimetres(corridor.PointAt((std::max(contact_m_, rest_m) + front_m) * leg / kLegs),
                   stop.way_mm);
  }
  AddMillimetres(corridor.PointAt(rest_m + front_m), stop.rest_mm);
  const Eigen::Vector2d contact = corridor.PointAt(contact_m_ + front_m);
  for (const Eigen::Vector2d& point : course.hazard) {
    if ((point - contact).norm() < 1.5 + robot.width_m) {
      AddMillimetres(point, stop.hazard_mm);
    }
  }
  for (std::size_t i = 0; i < marks_.size(); i += 1 + marks_.size() / 40) {
    AddMillimetres(marks_[i], stop.marks_mm);
  }
  if (!marks_.empty()) {
    AddMillimetres(corridor.PointAt(course.frames[frame_].travelled_m + front_m),
                   stop.seen_from_mm);
  }
  return stop;
}

}  // namespace stepbench
