#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/config/settings.h"

namespace stepbench {

struct Range {
  double low = 0;
  double high = 0;
};

// An option as a component declared it.
struct Declaration {
  std::string key;
  Value value;  // The user's, or else the default.
  std::string rule;
  std::string help;
  bool whole = false;
  std::optional<Range> tuning;  // Where `stepbench tune` searches.
};

// Where components declare their options. One call gives an option's key, range and help, takes
// its default from the field, and stores the user's value there once it is checked. Listings and
// saved suites come from the same declarations.
//
//   options.Number("height_m", height_m, {0.002, 0.5}, "Height of the step");
class Options {
 public:
  explicit Options(Settings settings = {});

  // The options under "name.". Copies and sections share their declarations.
  [[nodiscard]] Options Section(std::string_view name) const;

  void Number(std::string_view name, double& field, Range range, std::string_view help);
  void Integer(std::string_view name, int& field, Range range, std::string_view help);
  void Seed(std::string_view name, std::uint64_t& field, std::string_view help);
  void Flag(std::string_view name, bool& field, std::string_view help);
  void Text(std::string_view name, std::string& field, std::string_view help);
  void Texts(std::string_view name, std::vector<std::string>& field, std::string_view help);
  void Numbers(std::string_view name, std::span<double> field, Range range, std::string_view help);
  void Integers(std::string_view name, std::span<int> field, Range range, std::string_view help);
  void Choice(std::string_view name, std::string& field,
              const std::vector<std::string_view>& choices, std::string_view help);

  // A value of whatever type the user gave, for a component that stepbench does not know.
  void Any(std::string_view name, Value& field, std::string_view help);

  // An existing file or folder, relative to the file that names it. Empty means none.
  void Path(std::string_view name, std::filesystem::path& field, std::string_view help);

  // A choice among entries that have a `name`, such as those of a registry.
  template <typename Entries>
  const auto& Entry(std::string_view name, std::string_view fallback, const Entries& entries,
                    std::string_view help) {
    std::vector<std::string_view> names;
    names.reserve(std::size(entries));
    for (const auto& entry : entries) {
      names.emplace_back(entry.name);
    }
    std::string chosen(fallback);
    Choice(name, chosen, names, help);
    return std::data(entries)[std::ranges::find(names, chosen) - names.begin()];
  }

  // Lets `stepbench tune` vary the number that was declared last, within a range above 0.
  void Tunable(Range range);

  // Whether the user set the option.
  [[nodiscard]] bool Given(std::string_view name) const;

  // The names that the user set in this section, and in those within it.
  [[nodiscard]] std::vector<std::string> GivenNames() const;

  // What the user set, unchecked, for a choice that decides the defaults of earlier options.
  [[nodiscard]] const Setting* Peek(std::string_view name) const;

  // The value of an option that has been declared.
  [[nodiscard]] const Value& Declared(std::string_view name) const;

  // Throws "PLACE: KEY is VALUE, but PROBLEM", for a rule that a range cannot express.
  [[noreturn]] void Refuse(std::string_view name, std::string_view problem) const;

  // Throws for the first setting that nothing has declared.
  void RefuseUnknownKeys() const;
  [[noreturn]] void RefuseUnknownKey(const Setting& setting) const;

  [[nodiscard]] const std::vector<Declaration>& declarations() const;

 private:
  struct Shared;

  [[nodiscard]] std::string Key(std::string_view name) const;
  // Returns the user's value, or else `fallback`.
  Value Declare(std::string_view name, const Value& fallback, std::string rule,
                std::string_view help);
  double CheckedNumber(std::string_view name, const Value& value, Range range, bool whole) const;
  template <typename T>
  void DeclareList(std::string_view name, std::span<T> field, Range range, std::string_view help);

  std::shared_ptr<Shared> shared_;
  std::string prefix_;
};

}  // namespace stepbench
