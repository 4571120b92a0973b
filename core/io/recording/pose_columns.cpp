#include "core/io/recording/pose_columns.h"

#include <algorithm>
#include <cctype>
#include <set>

#include <boost/algorithm/string/predicate.hpp>

#include "core/error.h"
#include "core/units.h"

namespace stepbench {
namespace {

using TitleWords = std::vector<std::string>;
using WordSet = std::set<std::string>;
using UnitSizes = std::map<std::string, double>;

const UnitSizes& UnitsOf(const std::string& quantity) {
  static const UnitSizes times = {{"s", 1},
                                  {"sec", 1},
                                  {"secs", 1},
                                  {"seconds", 1},
                                  {"ms", 1e-3},
                                  {"msec", 1e-3},
                                  {"millis", 1e-3},
                                  {"milliseconds", 1e-3},
                                  {"us", 1e-6},
                                  {"µs", 1e-6},
                                  {"usec", 1e-6},
                                  {"micros", 1e-6},
                                  {"microseconds", 1e-6},
                                  {"ns", 1e-9},
                                  {"nsec", 1e-9},
                                  {"nsecs", 1e-9},
                                  {"nanosec", 1e-9},
                                  {"nanoseconds", 1e-9}};
  static const UnitSizes lengths = {
      {"m", 1}, {"metres", 1}, {"meters", 1}, {"cm", 0.01}, {"mm", 0.001}};
  static const UnitSizes angles = {
      {"rad", 1}, {"radians", 1}, {"deg", Radians(1)}, {"degrees", Radians(1)}, {"°", Radians(1)}};
  static const UnitSizes none;
  if (quantity == "time") {
    return times;
  }
  if (quantity == "yaw") {
    return angles;
  }
  return quantity.size() == 1 ? lengths : none;
}

bool IsUnit(const std::string& word) {
  return UnitsOf("time").contains(word) || UnitsOf("x").contains(word) ||
         UnitsOf("yaw").contains(word);
}

// In lower case. "field.pose.position.x", "p_RS_R_x [m]" and "PosX" all have several.
TitleWords WordsOfTitle(const std::string& title) {
  TitleWords words = {""};
  for (unsigned char previous = 0; const unsigned char letter : title) {
    const bool parts = letter < 128 && std::isalnum(letter) == 0;
    if (parts || (std::islower(previous) != 0 && std::isupper(letter) != 0)) {
      words.emplace_back();
    }
    if (!parts) {
      words.back() += static_cast<char>(std::tolower(letter));
    }
    previous = letter;
  }
  std::erase(words, "");
  return words;
}

// "" for a word that says "position", and "q" for one that says "quaternion".
std::optional<std::string> PrefixOfPart(const std::string& word) {
  if (WordSet{"p", "t", "pos", "position", "trans", "translation"}.contains(word)) {
    return "";
  }
  const WordSet turns = {"q", "quat", "quaternion", "ori", "orientation", "rot", "rotation"};
  return turns.contains(word) ? std::optional("q") : std::nullopt;
}

// What a title names, once its unit is gone; empty if it is no part of a pose.
std::string QuantityOf(TitleWords words) {
  const WordSet of_others = {"twist", "vel", "velocity", "cov",  "covariance", "std", "sigma",
                             "error", "err", "delta",    "goal", "target",     "cmd"};
  // Whose pose it is, and in which axes.
  const WordSet fillers = {"field", "msg",    "header", "pose", "odom", "odometry", "robot", "base",
                           "cam",   "camera", "world",  "rs",   "r",    "wb",       "wc"};
  std::erase_if(words, [&](const std::string& word) { return fillers.contains(word); });
  if (words.empty() ||
      std::ranges::any_of(words, [&](const auto& w) { return of_others.contains(w); })) {
    return "";
  }
  std::string last = words.back();
  std::string before = words.size() > 1 ? words[words.size() - 2] : "";
  if (last == "stamp" || (before.empty() && WordSet{"time", "t", "timestamp"}.contains(last))) {
    return "time";
  }
  if (WordSet{"yaw", "theta", "heading"}.contains(last)) {
    return before.empty() || PrefixOfPart(before) ? "yaw" : "";
  }
  if (before.empty() && last.size() > 1) {  // As in "qx".
    before = last.substr(0, last.size() - 1);
    last = last.back();
  } else if (words.size() == 2 && last.size() > 1) {  // As in "x_pos".
    std::swap(before, last);
  }
  const std::optional<std::string> prefix = before.empty() ? "" : PrefixOfPart(before);
  const std::string name = prefix.value_or("?") + last;
  return WordSet{"x", "y", "z", "qx", "qy", "qz", "qw"}.contains(name) ? name : "";
}

struct TitledColumn {
  std::string title;
  std::string quantity;
  PoseColumn column;
  int rank = 0;  // Of two columns for one quantity, the lower rank is read.
};

TitledColumn ColumnOfTitle(const std::string& title, std::size_t index) {
  TitleWords words = WordsOfTitle(title);
  std::string unit;
  if (!words.empty() && IsUnit(words.back())) {
    unit = words.back();
    words.pop_back();
  }
  const bool bare_clock = words.empty() && UnitsOf("time").contains(unit) && unit.size() > 2;
  const std::string quantity = bare_clock ? "time" : QuantityOf(words);
  const UnitSizes& units = UnitsOf(quantity);
  if (quantity.empty() || !(unit.empty() || units.contains(unit))) {
    return {title};
  }
  TitledColumn column{title,
                      quantity,
                      {index, unit.empty() ? 1 : units.at(unit), unit.empty() && !units.empty()},
                      words.size() == 1 && words.front() != "heading" ? 1 : 2};
  // A message's own stamp is when the pose was measured. Any other time is when it arrived.
  if (quantity == "time" && std::ranges::count(words, "header") > 0) {
    column.rank = 0;
  }
  return column;
}

// Where blanks part the fields, a unit in brackets rejoins its name.
std::vector<std::string> ColumnTitles(const TableRow& heading) {
  std::vector<std::string> titles;
  for (const std::string& field :
       heading.fields.size() == 1 ? SplitFields(heading.fields.front()) : heading.fields) {
    if (heading.prose && field.ends_with(':')) {  // As in "# poses: time tx ty ...".
      titles.clear();
    } else if (!titles.empty() && (field.starts_with('(') || field.starts_with('['))) {
      titles.back() += " " + field;
    } else {
      titles.push_back(field);
    }
  }
  return titles;
}

// A spreadsheet may have the units in a row of their own, under the names.
void AddRowOfUnits(const TableRow& below, std::vector<std::string>& titles) {
  const auto is_unit = [](const std::string& field) {
    const TitleWords words = WordsOfTitle(field);
    return words.size() == 1 && IsUnit(words.front());
  };
  if (std::ranges::count_if(below.fields, is_unit) >= 2) {
    for (std::size_t i = 0; i < std::min(titles.size(), below.fields.size()); ++i) {
      titles[i] += " " + below.fields[i];
    }
  }
}

using TitledColumns = std::vector<TitledColumn>;

TitledColumns ColumnsOfTitles(const std::vector<std::string>& titles) {
  const bool of_rostopic = std::ranges::any_of(
      titles, [](const std::string& t) { return boost::istarts_with(t, "field."); });
  TitledColumns columns;
  for (const std::string& title : titles) {
    TitledColumn next = ColumnOfTitle(title, columns.size());
    if (next.quantity == "time" && next.column.unitless && of_rostopic) {
      next.column = {next.column.index, 1e-9};
    }
    // ROS keeps whole seconds, and then the nanoseconds beyond them.
    if (next.quantity == "time" && boost::icontains(title, "sec") && next.column.to_si == 1e-9 &&
        !columns.empty() && columns.back().quantity == "time" && columns.back().column.to_si == 1) {
      next.quantity = "nanoseconds";
    }
    columns.push_back(next);
  }
  return columns;
}

bool IsKnown(const TitledColumn& column) { return !column.quantity.empty(); }

std::vector<std::string> MissingQuantities(const TitledColumns& columns) {
  const auto has = [&](const char* name) {
    return std::ranges::count(columns, name, &TitledColumn::quantity) > 0;
  };
  std::vector<std::string> missing;
  for (const char* name : {"time", "x", "y"}) {
    if (!has(name)) {
      missing.emplace_back(name);
    }
  }
  if (!(has("qw") ? has("qz") && has("qx") == has("qy") : has("yaw"))) {
    missing.emplace_back("yaw or the quaternion");
  }
  return missing;
}

PoseLayout LayoutOfColumns(TitledColumns columns, const std::string& place) {
  PoseLayout layout{.width = columns.size()};
  std::erase_if(columns, std::not_fn(IsKnown));
  std::ranges::stable_sort(columns, {}, &TitledColumn::rank);
  for (const TitledColumn& column : columns) {
    const TitledColumn& best =
        *std::ranges::find(columns, column.quantity, &TitledColumn::quantity);
    if (&best != &column && best.rank == column.rank) {
      throw InputError("{} has two columns for {}: {} and {}. Rename one.", place, column.quantity,
                       best.title, column.title);
    }
    layout.columns.emplace(column.quantity, column.column);
  }
  const auto fraction = layout.columns.find("nanoseconds");
  if (fraction != layout.columns.end() &&
      fraction->second.index != layout.columns.at("time").index + 1) {
    layout.columns.erase(fraction);  // It belongs to a clock that is not read.
  }
  return layout;
}

[[noreturn]] void RefuseHeader(const TitledColumns& columns, const std::string& place) {
  std::vector<std::string> unknown;
  for (const TitledColumn& column : columns) {
    if (!IsKnown(column) && unknown.size() < 8) {
      unknown.push_back(column.title);
    }
  }
  throw InputError(
      "{}: the header has no column for {}{}. Name them as in time_s,x_m,y_m,yaw_rad (or ms, us, "
      "ns; cm, mm; deg), or with z_m,qx,qy,qz,qw in place of the yaw.",
      place, fmt::join(MissingQuantities(columns), ", "),
      unknown.empty()
          ? ""
          : fmt::format(", and these are not understood: {}", fmt::join(unknown, ", ")));
}

// The titles of a heading. A comment may lead up to them, as in "# columns are time tx ty ...".
TitledColumns ColumnsOfHeading(const Table& table, std::size_t index) {
  std::vector<std::string> titles = ColumnTitles(table.headings[index]);
  while (table.headings[index].prose && titles.size() > table.rows.front().fields.size() &&
         !IsKnown(ColumnOfTitle(titles.front(), 0))) {
    titles.erase(titles.begin());
  }
  if (index + 1 < table.headings.size()) {
    AddRowOfUnits(table.headings[index + 1], titles);
  }
  return ColumnsOfTitles(titles);
}

}  // namespace

double PoseLayout::Number(const TableRow& row, const std::string& name) const {
  const auto column = columns.find(name);
  return column == columns.end() ? 0 : row.Number(column->second.index) * column->second.to_si;
}

PoseLayout LayoutOfPoses(const Table& table) {
  const TableRow& first = table.rows.front();
  std::optional<std::size_t> unread_header;
  for (std::size_t i = table.headings.size(); i-- > 0;) {
    const TitledColumns columns = ColumnsOfHeading(table, i);
    if (MissingQuantities(columns).empty()) {
      return LayoutOfColumns(columns, table.headings[i].place);
    }
    const auto known = std::ranges::count_if(columns, IsKnown);
    const bool fits = columns.size() == first.fields.size();
    if (known >= 3 || (fits && (known > 0 || !table.headings[i].prose))) {
      unread_header = i;
    }
  }
  if (unread_header) {
    RefuseHeader(ColumnsOfHeading(table, *unread_header), table.headings[*unread_header].place);
  }
  // Whatever else has eight columns fails the test of the quaternion's length.
  if (first.fields.size() != 8) {
    throw InputError(
        "{} has {} fields, and no header names the columns. Add one such as "
        "time_s,x_m,y_m,yaw_rad (or ms, us, ns; cm, mm; deg), or give TUM rows: time tx ty tz qx "
        "qy qz qw.",
        first.place, first.fields.size());
  }
  return LayoutOfColumns(ColumnsOfTitles({"time", "x", "y", "z", "qx", "qy", "qz", "qw"}),
                         first.place);
}

}  // namespace stepbench
