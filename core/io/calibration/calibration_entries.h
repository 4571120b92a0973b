#pragma once

#include <filesystem>
#include <string>
#include <vector>

// A calibration file as a flat list of keys, whichever of YAML, JSON, XML or bare numbers it holds.
namespace stepbench {

struct CalibrationEntry {
  std::string section;          // "cam0." for the key cam0.intrinsics.
  std::string key;              // As written, with its section.
  std::string name;             // Without the section, and as `PlainName` gives it.
  std::vector<double> numbers;  // A matrix is by rows. There are none if the value is text.
  std::string text;
};

// Only the letters and digits, in lower case: "distCoeffs" and "dist_coeffs" give "distcoeffs".
[[nodiscard]] std::string PlainName(std::string text);

// Bare numbers are the entry camera_matrix.
[[nodiscard]] std::vector<CalibrationEntry> ReadCalibrationEntries(
    const std::filesystem::path& path);

}  // namespace stepbench
