#pragma once

#include <map>
#include <string>

#include "core/io/table_file.h"

namespace stepbench {

struct PoseColumn {
  std::size_t index = 0;
  double to_si = 1;
  bool unitless = false;  // It has a unit, which the header does not state.
};

// Which columns of a table hold time, nanoseconds, x, y, z, yaw, qx, qy, qz and qw.
struct PoseLayout {
  std::map<std::string, PoseColumn> columns;
  std::size_t width = 0;

  // In SI units, and 0 if there is no such column.
  [[nodiscard]] double Number(const TableRow& row, const std::string& name) const;
};

// From the header. Only a table without one is taken for TUM rows. The table must have rows.
[[nodiscard]] PoseLayout LayoutOfPoses(const Table& table);

}  // namespace stepbench
