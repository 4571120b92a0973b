#include "core/table_file.h"

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/error.h"
#include "core/files.h"

namespace stepbench {

const std::string& TableRow::Text(std::size_t column) const {
  if (column >= fields.size()) {
    throw InputError("{} has {} fields, but needs at least {}. Complete the line or remove it.",
                     place, fields.size(), column + 1);
  }
  return fields[column];
}

double TableRow::Number(std::size_t column) const {
  const std::optional<double> number = ParseNumber(Text(column));
  if (!number) {
    throw InputError(R"({}: field {} is "{}", but must be a number.)", place, column + 1,
                     Text(column));
  }
  return *number;
}

Eigen::Isometry3d TableRow::Pose() const {
  return Eigen::Translation3d(Number(1), Number(2), Number(3)) *
         Eigen::Quaterniond(Number(7), Number(4), Number(5), Number(6)).normalized();
}

std::vector<TableRow> ReadTable(const std::filesystem::path& path) {
  std::istringstream text(ReadFile(path));
  std::vector<TableRow> rows;
  int number = 0;
  for (std::string line; std::getline(text, line);) {
    TableRow row{SplitFields(line), fmt::format("{}:{}", path.string(), ++number)};
    if (!row.fields.empty() && !row.fields.front().starts_with('#')) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

std::vector<std::string> SplitFields(std::string_view line) {
  constexpr std::string_view kSeparators = " \t\r,";
  std::vector<std::string> fields;
  for (std::size_t at = line.find_first_not_of(kSeparators); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kSeparators, at);
    fields.emplace_back(line.substr(at, end - at));
    at = line.find_first_not_of(kSeparators, end);
  }
  return fields;
}

std::optional<double> ParseNumber(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool whole = error == std::errc() && end == text.end() && std::isfinite(number);
  return whole ? std::optional(number) : std::nullopt;
}

std::string PoseLine(double time_s, const Eigen::Isometry3d& pose) {
  const Eigen::Vector3d t = pose.translation();
  const Eigen::Quaterniond q(pose.linear());
  return fmt::format("{:.6f} {:.9f} {:.9f} {:.9f} {:.12f} {:.12f} {:.12f} {:.12f}\n", time_s, t.x(),
                     t.y(), t.z(), q.x(), q.y(), q.z(), q.w());
}

}  // namespace stepbench
