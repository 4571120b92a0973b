#include "reports/records/run_info.h"

#include "core/io/json.h"
#include "reports/records/run_info_json.h"

namespace stepbench {
namespace {

constexpr int kRunInfoFormat = 1;

// The names that a choice takes in the conditions, which an identity holds as `"a", "b"`.
std::vector<std::string> ChoicesOf(const ExperimentIdentity& identity, const std::string& key) {
  return identity.settings.contains(key)
             ? Json::parse("[" + identity.settings.at(key) + "]").get<std::vector<std::string>>()
             : std::vector<std::string>();
}

std::string_view AdjustedWord(const ExperimentIdentity& identity) {
  const auto of_model = [](const std::string& key) {
    return key.starts_with("rig.depth_sensor.") && key != "rig.depth_sensor.method";
  };
  return std::ranges::any_of(identity.given, of_model) ? "adjusted " : "";
}

std::string_view MethodWords(const ExperimentIdentity& identity) {
  const std::vector<std::string> methods = ChoicesOf(identity, "rig.depth_sensor.method");
  if (std::ranges::count(methods, "stereo") == 0) {
    return "";
  }
  return methods.size() == 1 ? " from stereo matching" : " from its model or from stereo matching";
}

}  // namespace

std::string ExperimentIdentity::SensorAt(const Condition& condition) const {
  const std::vector<std::string> sensors = ChoicesOf(*this, "rig.depth");
  if (settings.contains("scene.recording")) {
    return "recorded";
  }
  if (sensors.empty()) {
    return "";
  }
  // If the sensor is not an axis itself, it varies only as the presets' own sensors do.
  const auto axis_of = [&](std::string_view key) {
    return std::ranges::find(condition, key, &Condition::value_type::first);
  };
  const auto axis =
      axis_of("rig.depth") != condition.end() ? axis_of("rig.depth") : axis_of("rig.preset");
  std::size_t place = 0;
  if (axis != condition.end()) {
    const std::vector<std::string> choices = ChoicesOf(*this, axis->first);
    place = std::ranges::find(choices, axis->second.Text()) - choices.begin();
  }
  return fmt::format("{}{}", AdjustedWord(*this), sensors[std::min(place, sensors.size() - 1)]);
}

std::string ExperimentIdentity::SetUpText() const {
  if (settings.contains("scene.recording")) {
    return fmt::format(
        "nothing but its steps: the frames are those of {}, and intervals count its "
        "independent passages ({}), not trials",
        settings.at("scene.recording"), settings.at("scene.passages"));
  }
  const std::vector<std::string> sensors = ChoicesOf(*this, "rig.depth");
  return sensors.empty()
             ? ""
             : fmt::format("the {} rig, with {}{} depth{}",
                           fmt::join(ChoicesOf(*this, "rig.preset"), " or "), AdjustedWord(*this),
                           fmt::join(sensors, " or "), MethodWords(*this));
}

void SaveRunInfo(const std::filesystem::path& run, const RunInfo& info) {
  WriteJson(run / kRunInfoFile, {{"format", kRunInfoFormat},
                                 {"suite", info.suite},
                                 {"program_version", info.program_version},
                                 {"simulator_version", info.simulator_version},
                                 {"processor", info.processor},
                                 {"threads", info.threads},
                                 {"created", info.created},
                                 {"from_dataset", info.from_dataset},
                                 {"interleaved", info.interleaved},
                                 {"records", info.records}});
}

RunInfo LoadRunInfo(const std::filesystem::path& run) {
  const std::filesystem::path path = run / kRunInfoFile;
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kRunInfoFormat, path);
    return RunInfo{.suite = json.at("suite"),
                   .program_version = json.at("program_version"),
                   .simulator_version = json.at("simulator_version"),
                   .processor = json.at("processor"),
                   .threads = json.at("threads"),
                   .created = json.at("created"),
                   .from_dataset = json.value("from_dataset", false),
                   .interleaved = json.value("interleaved", false),
                   .records = json.value("records", std::optional<int>())};
  });
}

void to_json(Json& json, const ExperimentIdentity& identity) {
  json = {{"name", identity.name},
          {"settings", identity.settings},
          {"given", identity.given},
          {"gate", identity.gate},
          {"records_per_detector", identity.records_per_detector}};
}

void from_json(const Json& json, ExperimentIdentity& identity) {
  identity = {.name = json.at("name"),
              .settings = json.at("settings"),
              .given = json.at("given"),
              .gate = json.at("gate"),
              .records_per_detector = json.at("records_per_detector")};
}

void SaveIdentities(const std::filesystem::path& folder,
                    const std::vector<ExperimentIdentity>& identities) {
  WriteJson(folder / kIdentityFile, {{"format", kRunInfoFormat}, {"experiments", identities}});
}

std::vector<ExperimentIdentity> LoadIdentities(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kIdentityFile;
  if (!std::filesystem::exists(path)) {
    return {};
  }
  return ReadJson(path, [&](const Json& json) {
    CheckFormat(json, kRunInfoFormat, path);
    return json.at("experiments").get<std::vector<ExperimentIdentity>>();
  });
}

}  // namespace stepbench
