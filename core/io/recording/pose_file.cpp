#include "core/io/recording/pose_file.h"

#include "core/error.h"
#include "core/io/recording/pose_columns.h"
#include "core/pose.h"
#include "core/units.h"

namespace stepbench {
namespace {

// Today's date has 19 digits in nanoseconds. Fewer could be a clock of any kind.
double TimeOfRow(const TableRow& row, const PoseLayout& layout) {
  if (layout.Number(row, "nanoseconds") >= 1) {
    throw InputError("{} has two columns for time, in seconds and in nanoseconds. Rename one.",
                     row.place);
  }
  const double time = layout.Number(row, "time") + layout.Number(row, "nanoseconds");
  if (!layout.columns.at("time").unitless || time < 1e11) {
    return time;
  }
  if (time < 1e18) {
    throw InputError(
        "{}: the time is {:.0f}, which is too large for seconds. Name its unit in a header, as "
        "time_ms, time_us or time_ns.",
        row.place, time);
  }
  return time / 1e9;
}

Eigen::Isometry3d PoseOfRow(const TableRow& row, const PoseLayout& layout) {
  if (row.fields.size() > layout.width) {
    throw InputError("{} has {} fields, but the table has {} columns. Write decimals with a point.",
                     row.place, row.fields.size(), layout.width);
  }
  const auto number = [&](const std::string& name) { return layout.Number(row, name); };
  if (const auto yaw = layout.columns.find("yaw"); yaw != layout.columns.end()) {
    if (yaw->second.unitless && std::abs(number("yaw")) > 2 * kPi + 0.01) {
      throw InputError("{}: yaw is {}, which may be degrees. Name the column yaw_deg or yaw_rad.",
                       row.place, number("yaw"));
    }
    if (!layout.columns.contains("qw")) {
      return PlanarPose{number("x"), number("y"), number("yaw")}.Isometry();
    }
  }
  const Eigen::Quaterniond rotation(number("qw"), number("qx"), number("qy"), number("qz"));
  if (std::abs(rotation.norm() - 1) > 0.01) {
    throw InputError(
        "{}: the quaternion has length {:.3g}, but must have length 1. Give the columns time tx ty "
        "tz qx qy qz qw, or name them in a header.",
        row.place, rotation.norm());
  }
  return Eigen::Translation3d(number("x"), number("y"), number("z")) * rotation.normalized();
}

Table TableWithRows(const std::filesystem::path& path) {
  Table table = ReadHeadedTable(path);
  if (table.rows.empty()) {
    throw InputError("{} has no rows of numbers. Give it one for each time.", path.string());
  }
  return table;
}

}  // namespace

PoseFile ReadPoseFile(const std::filesystem::path& path) {
  const Table table = TableWithRows(path);
  const PoseLayout layout = LayoutOfPoses(table);
  std::map<double, Eigen::Isometry3d> poses;
  for (const TableRow& row : table.rows) {
    poses.emplace(TimeOfRow(row, layout), PoseOfRow(row, layout));
  }
  if (2 * poses.size() < table.rows.size()) {
    throw InputError("{} has {} rows, but only {} different times. Save them with more digits.",
                     path.string(), table.rows.size(), poses.size());
  }
  PoseFile file{.track = PoseTrack(std::move(poses)), .planar = !layout.columns.contains("qw")};
  file.repeats = table.rows.size() - file.track.samples().size();
  for (const auto& [name, column] : layout.columns) {
    if (column.unitless && (name != "yaw" || file.planar)) {
      file.unitless.push_back(name);
    }
  }
  return file;
}

GravityTrack ReadGravityFile(const std::filesystem::path& path) {
  std::map<double, Eigen::Vector3d> downs;
  for (const TableRow& row : TableWithRows(path).rows) {
    downs.emplace(row.Number(0), Eigen::Vector3d(row.Number(1), row.Number(2), row.Number(3)));
  }
  return GravityTrack(std::move(downs));
}

}  // namespace stepbench
