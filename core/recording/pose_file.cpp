#include "core/recording/pose_file.h"

#include <ranges>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "core/error.h"
#include "core/pose.h"
#include "core/table_file.h"
#include "core/units.h"

namespace stepbench {
namespace {

using UnitSizes = std::map<std::string, double>;

struct PoseQuantity {
  std::vector<std::string> names;  // The first is ours.
  UnitSizes units;
};

const std::vector<PoseQuantity>& PoseQuantities() {
  static const UnitSizes times = {{"s", 1},     {"sec", 1},   {"seconds", 1},
                                  {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}};
  static const UnitSizes lengths = {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}};
  static const UnitSizes angles = {
      {"rad", 1}, {"radians", 1}, {"deg", Radians(1)}, {"degrees", Radians(1)}, {"°", Radians(1)}};
  static const std::vector<PoseQuantity> quantities = {{{"time", "t", "timestamp", "stamp"}, times},
                                                       {{"x", "tx"}, lengths},
                                                       {{"y", "ty"}, lengths},
                                                       {{"z", "tz"}, lengths},
                                                       {{"yaw", "theta"}, angles},
                                                       {{"qx"}},
                                                       {{"qy"}},
                                                       {{"qz"}},
                                                       {{"qw"}}};
  return quantities;
}

struct PoseColumn {
  std::size_t index = 0;
  double to_si = 1;
  bool unitless = false;
};

struct PoseLayout {
  std::map<std::string, PoseColumn> columns;
  std::size_t width = 0;

  [[nodiscard]] bool Complete() const {
    const auto has = [&](const auto&... names) { return (columns.contains(names) && ...); };
    return has("time", "x", "y") && (has("yaw") || has("qx", "qy", "qz", "qw"));
  }

  [[nodiscard]] double Number(const TableRow& row, const std::string& name) const {
    const auto column = columns.find(name);
    return column == columns.end() ? 0 : row.Number(column->second.index) * column->second.to_si;
  }
};

// In lower case. Where blanks part the fields, a unit in brackets rejoins its name.
std::vector<std::string> ColumnTitles(const TableRow& heading) {
  std::vector<std::string> titles;
  for (const std::string& field : heading.fields) {
    if (titles.empty() || !(field.starts_with('(') || field.starts_with('['))) {
      titles.emplace_back();
    }
    titles.back() += boost::to_lower_copy(field);
  }
  return titles;
}

PoseLayout LayoutOfHeading(const TableRow& heading) {
  constexpr const char* kAroundUnit = " _([/])";
  PoseLayout layout;
  for (const std::string& title : ColumnTitles(heading)) {
    const std::string name = title.substr(0, title.find_first_of(kAroundUnit));
    const std::string unit =
        boost::trim_copy_if(title.substr(name.size()), boost::is_any_of(kAroundUnit));
    for (const auto& [names, units] : PoseQuantities()) {
      if (std::ranges::count(names, name) == 0 || !(unit.empty() || units.contains(unit))) {
        continue;
      }
      const PoseColumn column{layout.width, unit.empty() ? 1 : units.at(unit),
                              unit.empty() && !units.empty()};
      if (!layout.columns.emplace(names.front(), column).second && layout.Complete()) {
        throw InputError("{} has two columns for {}. Rename one.", heading.place, names.front());
      }
    }
    ++layout.width;
  }
  return layout;
}

PoseLayout LayoutOfTable(const Table& table) {
  const TableRow& first = table.rows.front();
  for (const TableRow& heading : std::views::reverse(table.headings)) {
    // A comment such as "poses: time tx ty ..." has the names, but not above their columns.
    const PoseLayout layout = LayoutOfHeading(heading);
    if (layout.Complete() && !heading.fields.front().ends_with(':') &&
        (layout.width <= first.fields.size() || first.fields.size() != 8)) {
      return layout;
    }
  }
  // Whatever else has eight columns fails the test of the quaternion's length.
  if (first.fields.size() != 8) {
    throw InputError(
        "{} has {} fields, and no header names the columns. Add one such as "
        "time_s,x_m,y_m,yaw_rad (or ms, us, ns; cm, mm; deg), or give TUM rows: time tx ty tz qx "
        "qy qz qw.",
        first.place, first.fields.size());
  }
  return LayoutOfHeading({{"time_s", "x_m", "y_m", "z_m", "qx", "qy", "qz", "qw"}});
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
  const PoseLayout layout = LayoutOfTable(table);
  std::map<double, Eigen::Isometry3d> poses;
  for (const TableRow& row : table.rows) {
    poses.emplace(layout.Number(row, "time"), PoseOfRow(row, layout));
  }
  if (2 * poses.size() < table.rows.size()) {
    throw InputError("{} has {} rows, but only {} different times. Save them with more digits.",
                     path.string(), table.rows.size(), poses.size());
  }
  PoseFile file{PoseTrack(std::move(poses))};
  for (const auto& [name, column] : layout.columns) {
    if (column.unitless && layout.columns.contains("yaw")) {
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
