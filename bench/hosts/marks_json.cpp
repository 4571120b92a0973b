#include "bench/hosts/marks_json.h"

#include "core/io/image_file.h"
#include "core/io/npy_file.h"
#include "core/io/table_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

cv::Mat1f NumbersInRows(const Json& rows, std::string_view what) {
  cv::Mat1f numbers(static_cast<int>(rows.size()),
                    rows.empty() ? 0 : static_cast<int>(rows[0].size()));
  for (int row = 0; row < numbers.rows; ++row) {
    const Json& items = rows[row];
    for (int col = 0; col < std::max(numbers.cols, 1); ++col) {
      if (!items.is_array() || std::ssize(items) != numbers.cols || items.empty() ||
          !(items[col].is_number() || items[col].is_boolean())) {
        throw InputError(R"("{}" must be lists of numbers, all of one length, but item {} is not)",
                         what, row);
      }
      numbers(row, col) = items[col].get<float>();
    }
  }
  return numbers;
}

cv::Mat1f NumbersInFile(const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    throw InputError("there is no file {}", file.string());
  }
  if (constexpr std::uintmax_t kLargestBytes = 1 << 24; fs::file_size(file) > kLargestBytes) {
    throw InputError("{} is over 16 MB. Thin its points to a grid", file.filename().string());
  }
  if (file.extension() != ".txt" && file.extension() != ".csv") {
    const cv::Mat stored = file.extension() == ".npy"
                               ? DecodeNpyTable(ReadFile(file), file.string())
                               : ReadImage(file).reshape(1);
    cv::Mat1f numbers;
    stored.convertTo(numbers, CV_32F);
    return numbers;
  }
  cv::Mat1f numbers;
  for (const TableRow& row : ReadTable(file)) {
    cv::Mat1f line(1, numbers.empty() ? static_cast<int>(row.fields.size()) : numbers.cols);
    for (int col = 0; col < line.cols; ++col) {
      line(col) = static_cast<float>(row.Number(col));
    }
    numbers.push_back(line);
  }
  return numbers;
}

cv::Mat1f NumbersOf(const Json& given, const fs::path& folder, std::string_view what) {
  if (given.is_string() && !folder.empty()) {
    return NumbersInFile(folder / given.get<std::string>());
  }
  if (!given.is_array()) {
    throw InputError(R"("{}" must be a list of lists of numbers, or the name of a file)", what);
  }
  return NumbersInRows(given, what);
}

KeepOutGrid GridOf(const Json& json, const fs::path& folder) {
  try {
    const auto [x_m, y_m] = json.at("origin_m").get<std::array<double, 2>>();
    KeepOutGrid grid{.origin_m = {x_m, y_m}, .cell_m = json.at("cell_m")};
    if (const cv::Mat1f cells = NumbersOf(json.at("cells"), folder, "cells"); !cells.empty()) {
      if (!cv::checkRange(cells)) {
        throw InputError(R"("cells" must be finite. Give -1 for a cell that is unknown)");
      }
      grid.cells =
          json.contains("threshold") ? cells >= json.at("threshold").get<double>() : cells > 0;
    }
    return grid;
  } catch (const Json::exception&) {
    throw InputError(
        R"("grid" must be such as {{"origin_m": [0, -1], "cell_m": 0.05, "cells": [[0, 1]]}})");
  }
}

}  // namespace

void ReadMarks(const Json& answer, const fs::path& folder, Detection& detection) {
  const auto has = [&](const char* key) {
    return answer.contains(key) && !answer.at(key).is_null();
  };
  if (has("points")) {
    const cv::Mat1f points = NumbersOf(answer.at("points"), folder, "points");
    if (points.rows > 0 && points.cols != 2 && points.cols != 3) {
      throw InputError(R"(each of "points" must be x, y and perhaps z, not {} numbers)",
                       points.cols);
    }
    for (int row = 0; row < points.rows; ++row) {
      detection.points_in_base.emplace_back(points(row, 0), points(row, 1));
    }
  }
  if (has("grid")) {
    detection.grid = GridOf(answer.at("grid"), folder);
  }
}

}  // namespace stepbench
