#include "bench/dataset/course_json.h"

namespace stepbench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Robot, width_m, overhang_m, height_m, latency_s, braking_mps2,
                                   add_detector_time)

namespace {

Json WaypointsToJson(const std::vector<Waypoint>& waypoints) {
  Json rows = Json::array();
  for (const auto& [time_s, travelled_m, pose] : waypoints) {
    rows.push_back({time_s, travelled_m, pose.x_m, pose.y_m, pose.yaw_rad});
  }
  return rows;
}

std::vector<Waypoint> WaypointsFromJson(const Json& rows) {
  std::vector<Waypoint> waypoints;
  for (const Json& row : rows) {
    waypoints.push_back({row.at(0), row.at(1), {row.at(2), row.at(3), row.at(4)}});
  }
  return waypoints;
}

}  // namespace

Json CourseToJson(const Course& course) {
  Json hazard = Json::array();
  for (const Eigen::Vector2d& point : course.hazard) {
    hazard.push_back({point.x(), point.y()});
  }
  return {{"robot", nlohmann::json(course.robot)},
          {"camera_forward_m", course.camera_forward_m},
          {"frames", WaypointsToJson(course.frames)},
          {"way", WaypointsToJson(course.way)},
          {"hazard", hazard},
          {"all_keep_out", course.all_keep_out}};
}

Course CourseFromJson(const Json& json) {
  Course course{.robot = nlohmann::json(json.at("robot")).get<Robot>(),
                .camera_forward_m = json.at("camera_forward_m"),
                .frames = WaypointsFromJson(json.at("frames")),
                .way = WaypointsFromJson(json.at("way")),
                .all_keep_out = json.at("all_keep_out")};
  for (const Json& point : json.at("hazard")) {
    course.hazard.emplace_back(point.at(0).get<double>(), point.at(1).get<double>());
  }
  return course;
}

}  // namespace stepbench
