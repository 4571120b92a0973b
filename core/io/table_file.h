#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Geometry>

// Tables of numbers as the TUM RGB-D benchmark, loggers and spreadsheets write them: a row a line,
// parted by blanks, commas or semicolons, with # for comments.
namespace stepbench {

struct TableRow {
  std::vector<std::string> fields;
  std::string place;   // "odometry.txt:12", for error messages.
  std::string rest;    // All that follows the first field, such as a path with blanks in it.
  bool prose = false;  // A comment whose words are parted by blanks, so perhaps no header.

  [[nodiscard]] const std::string& Text(std::size_t column) const;
  [[nodiscard]] double Number(std::size_t column) const;
};

struct Table {
  // Above the first row: titles, comments and the header, any of which may be absent.
  std::vector<TableRow> headings;
  std::vector<TableRow> rows;
};

// A UTF-8 file without its byte-order mark. Each line ends in LF or CR LF.
[[nodiscard]] std::string ReadText(const std::filesystem::path& path);

[[nodiscard]] Table ReadHeadedTable(const std::filesystem::path& path);
[[nodiscard]] std::vector<TableRow> ReadTable(const std::filesystem::path& path);

// Fields are parted by blanks, commas or semicolons.
[[nodiscard]] std::vector<std::string> SplitFields(std::string_view line);

// Nothing unless the whole text is a finite number.
[[nodiscard]] std::optional<double> ParseNumber(std::string_view text);

// The line "time tx ty tz qx qy qz qw".
[[nodiscard]] std::string PoseLine(double time_s, const Eigen::Isometry3d& pose);

}  // namespace stepbench
