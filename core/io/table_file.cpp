#include "core/io/table_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/tokenizer.hpp>

#include "core/error.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

constexpr const char* kBlanks = " \t";

// A spreadsheet's errors begin with # too, but must not make their row vanish.
bool IsComment(std::string_view text) {
  constexpr std::array kErrors = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  return text.starts_with('#') &&
         std::ranges::none_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

std::string WithoutPadding(const std::string& text) {
  return boost::trim_copy_if(text, boost::is_any_of(" \t,;\""));
}

// One damaged field must not make a row pass for a heading.
bool HoldsData(std::string line) {
  std::erase(line, '"');
  const std::vector<std::string> fields = SplitFields(line);
  const auto is_number = [](const std::string& field) { return ParseNumber(field).has_value(); };
  return !fields.empty() && !IsComment(line) &&
         (std::isdigit(static_cast<unsigned char>(fields.front().front())) != 0 ||
          2 * std::ranges::count_if(fields, is_number) >= std::ssize(fields));
}

// Beside semicolons or tabs, a comma is a decimal mark.
std::string SeparatorsOf(const std::string& row) {
  if (row.find(';') != std::string::npos) {
    return ";";
  }
  const std::size_t next = row.find_first_not_of(' ', row.find_first_of(" ,"));
  const bool comma =
      (next != std::string::npos && row[next] == ',') || std::ranges::count(row, ',') > 2;
  const bool decimal = row.find('\t') != std::string::npos && row.find(",\t") == std::string::npos;
  return comma && !decimal ? "," : kBlanks;
}

TableRow RowOf(const std::string& line, const std::string& separators, std::string place) {
  TableRow row{.place = std::move(place)};
  const boost::escaped_list_separator<char> quoting("", separators, "\"");
  for (std::string field : boost::tokenizer(line, quoting)) {
    boost::trim(field);
    if (IsComment(field)) {
      break;
    }
    if (!field.empty() || separators != kBlanks) {
      row.fields.push_back(std::move(field));
    }
  }
  while (!row.fields.empty() && row.fields.back().empty()) {
    row.fields.pop_back();
  }
  row.rest = WithoutPadding(line.substr(std::min(line.size(), line.find_first_of(separators))));
  return row;
}

}  // namespace

const std::string& TableRow::Text(std::size_t column) const {
  if (column >= fields.size()) {
    throw InputError("{} has {} fields, but needs at least {}. Complete the line or remove it.",
                     place, fields.size(), column + 1);
  }
  return fields[column];
}

double TableRow::Number(std::size_t column) const {
  std::string text = Text(column);
  std::ranges::replace(text, ',', '.');
  const std::optional<double> number = ParseNumber(text);
  if (!number) {
    throw InputError(R"({}: field {} is "{}", but must be a number.)", place, column + 1,
                     Text(column));
  }
  return *number;
}

std::string ReadText(const std::filesystem::path& path) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string text = ReadFile(path);
  if (text.find('\0') != std::string::npos) {
    throw InputError("{} is not UTF-8 text. Save it as UTF-8.", path.string());
  }
  if (text.find('\n') == std::string::npos) {
    std::ranges::replace(text, '\r', '\n');
  }
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

Table ReadHeadedTable(const std::filesystem::path& path) {
  const std::string text = ReadText(path);
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\n"));
  for (std::string& line : lines) {
    boost::trim(line);
  }
  const auto first = std::ranges::find_if(lines, HoldsData);
  const std::string separators = first == lines.end() ? kBlanks : SeparatorsOf(*first);
  Table table;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const bool heading = line < first;
    const bool prose = IsComment(*line) && separators == kBlanks;
    if (heading) {
      boost::trim_left_if(*line, boost::is_any_of("#% "));
    }
    TableRow row =
        RowOf(*line, separators, fmt::format("{}:{}", path.string(), line - lines.begin() + 1));
    row.prose = prose;
    if (!row.fields.empty()) {
      (heading ? table.headings : table.rows).push_back(std::move(row));
    }
  }
  return table;
}

std::vector<TableRow> ReadTable(const std::filesystem::path& path) {
  return ReadHeadedTable(path).rows;
}

std::vector<std::string> SplitFields(std::string_view line) {
  std::vector<std::string> fields;
  boost::split(fields, line, boost::is_any_of(" \t\r,;"));
  std::erase(fields, "");
  return fields;
}

std::optional<double> ParseNumber(std::string_view text) {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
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
