#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Geometry>

// Text tables in the manner of the TUM RGB-D benchmark: a row a line, and # for comments.
namespace stepbench {

struct TableRow {
  std::vector<std::string> fields;
  std::string place;  // "odometry.txt:12", for error messages.

  [[nodiscard]] const std::string& Text(std::size_t column) const;
  [[nodiscard]] double Number(std::size_t column) const;

  // Of a row "time tx ty tz qx qy qz qw".
  [[nodiscard]] Eigen::Isometry3d Pose() const;
};

[[nodiscard]] std::vector<TableRow> ReadTable(const std::filesystem::path& path);

// Fields are parted by blanks or commas.
[[nodiscard]] std::vector<std::string> SplitFields(std::string_view line);

// Nothing unless the whole text is a finite number.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// The line "time tx ty tz qx qy qz qw".
[[nodiscard]] std::string PoseLine(double time_s, const Eigen::Isometry3d& pose);

}  // namespace stepbench
