#include "bench/suite/suite_file.h"

#include "bench/hosts/detector_list.h"
#include "core/config/options.h"
#include "core/error.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

int ListDepth(const Value& value) {
  const auto* list = value.As<Value::List>();
  return list == nullptr ? 0 : 1 + (list->empty() ? 0 : ListDepth(list->front()));
}

// Setting a key that is swept replaces the axis, by a list of values or by just one.
void Override(Settings& settings, const Settings& overrides) {
  for (Setting setting : overrides.all()) {
    if (const Setting* axis = settings.Find("sweep." + setting.key)) {
      if (ListDepth(setting.value) < ListDepth(axis->value)) {
        setting.value = {Value::List{setting.value}};
      }
      setting.key = axis->key;
    } else if (setting.key.starts_with("sweep.")) {
      settings.Erase(setting.key.substr(std::size("sweep")));
    }
    settings.Set(std::move(setting));
  }
}

std::vector<SettingsFile> Expand(SettingsFile suite, std::vector<fs::path> ancestors) {
  Options options(suite.settings);
  if (!options.Given("include")) {
    return {suite};
  }
  std::vector<std::string> includes;
  options.Texts("include", includes, "");
  if (includes.empty()) {
    options.Refuse("include", "must name at least one suite.");
  }
  if (constexpr std::size_t kDeepest = 16; ancestors.size() == kDeepest) {
    options.Refuse("include", fmt::format("includes may go only {} deep. Flatten them.", kDeepest));
  }
  suite.settings.Erase("include");
  ancestors.push_back(suite.path);

  std::vector<SettingsFile> experiments;
  for (const std::string& include : includes) {
    // A built-in suite includes only built-in ones, whatever files lie around.
    const fs::path folder = suite.path.empty() ? "/dev/null" : suite.path.parent_path();
    const SettingsFile inner = OpenSuiteFile(include, folder);
    const auto is_inner = [&](const fs::path& path) { return fs::equivalent(path, inner.path); };
    if (!inner.path.empty() && std::ranges::any_of(ancestors, is_inner)) {
      options.Refuse("include", fmt::format("{} leads back to itself. Break the circle.", include));
    }
    for (SettingsFile& experiment : Expand(inner, ancestors)) {
      if (std::ranges::count(experiments, experiment.name, &SettingsFile::name) > 0) {
        options.Refuse("include", fmt::format("two experiments are then called {}. Rename one.",
                                              experiment.name));
      }
      Override(experiment.settings, suite.settings);
      experiments.push_back(std::move(experiment));
    }
  }
  return experiments;
}

}  // namespace

SettingsFile OpenSettingsFile(const std::string& name_or_path, const fs::path& folder,
                              const std::vector<Resource>& built_in, std::string_view kind) {
  const fs::path path = (folder / name_or_path).lexically_normal();
  if (std::error_code unusable; fs::exists(path, unusable) && !fs::is_directory(path)) {
    if (fs::is_regular_file(path) && fs::file_size(path) > 1'000'000) {
      throw InputError("{} is over 1 MB, which no {} may be. Check the path.", path.string(), kind);
    }
    return {path.stem(), fs::absolute(path), Settings::FromToml(ReadFile(path), path)};
  }
  if (const auto text = FindResource(built_in, name_or_path + ".toml")) {
    return {name_or_path, {}, Settings::FromToml(*text, name_or_path)};
  }
  throw InputError(
      "{} is neither a file nor a built-in {}. `stepbench list {}s` shows the main ones.",
      path.string(), kind, kind);
}

SettingsFile OpenSuiteFile(const std::string& name_or_path, const fs::path& folder) {
  std::vector<Resource> built_in = BuiltInSuites();
  std::ranges::copy(BuiltInSuiteParts(), std::back_inserter(built_in));
  return OpenSettingsFile(name_or_path, folder, built_in, "suite");
}

std::vector<SettingsFile> ExpandSuite(const SettingsFile& suite, const Settings& overrides) {
  std::vector<SettingsFile> experiments = Expand(suite, {});
  for (SettingsFile& experiment : experiments) {
    const Settings written = experiment.settings;
    Override(experiment.settings, overrides);
    SettleDetectorList(experiment.settings, written, overrides);
  }
  return experiments;
}

}  // namespace stepbench
