#include <ranges>

#include "bench/catalogue.h"
#include "bench/cli/terminal.h"
#include "bench/training/recipe.h"
#include "core/error.h"
#include "reports/pages/text_table.h"

namespace stepbench {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

// Each file's first line is a comment that says what it is for.
TextRows FileRows(const std::vector<Resource>& files) {
  TextRows rows;
  for (const auto& [name, text] : files) {
    rows.push_back(
        {std::filesystem::path(name).stem(), std::string(text.substr(2, text.find('\n') - 2))});
  }
  return rows;
}

TextRows RegistryRows(const auto& entries) {
  TextRows rows;
  for (const auto& entry : entries) {
    rows.push_back({std::string(entry.name), std::string(entry.summary)});
  }
  return rows;
}

std::string KeyListing(const Settings& settings) {
  const Options options(settings);
  std::ignore = ConfigureSetup(options, FullCatalogue());
  options.RefuseUnknownKeys();
  std::string text;
  for (const Declaration& option : options.declarations()) {
    const std::string tuning = option.tuning ? fmt::format("; tunable from {} to {}",
                                                           option.tuning->low, option.tuning->high)
                                             : "";
    text += fmt::format("{} = {}\n    {} ({}{})\n", option.key, option.value.Toml(), option.help,
                        option.rule, tuning);
  }
  return text;
}

}  // namespace

std::string Listing(const std::string& topic, const Settings& settings) {
  if (topic == "keys") {
    return KeyListing(settings);
  }
  if (topic == "parts") {
    return AlignColumns(FileRows(BuiltInSuiteParts()));
  }
  const std::vector<std::pair<std::string_view, TextRows>> topics = {
      {"suites", FileRows(BuiltInSuites())},     {"detectors", RegistryRows(DetectorKinds())},
      {"scenes", RegistryRows(SceneFamilies())}, {"rigs", RegistryRows(RigPresets())},
      {"sensors", RegistryRows(DepthPresets())}, {"recipes", FileRows(BuiltInRecipes())}};
  std::string all;
  for (const auto& [name, rows] : topics) {
    if (topic == name) {
      return AlignColumns(rows);
    }
    all += fmt::format("# {}\n{}\n", name, AlignColumns(rows));
  }
  if (!topic.empty()) {
    throw InputError("there is no topic {}. Choose from: {}, parts, keys.", topic,
                     fmt::join(std::views::keys(topics), ", "));
  }
  return all +
         "--detector 'NAME=exec:COMMAND' runs a detector of your own, in any language.\n"
         "`stepbench list parts` shows what the suites are made of, such as quick-robot.\n"
         "`stepbench list keys` shows every key. With --set scene.family=NAME or\n"
         "--set rig.preset=NAME it shows that choice's keys and defaults.\n";
}

}  // namespace stepbench
