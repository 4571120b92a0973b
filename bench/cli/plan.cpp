#include "bench/cli/plan.h"

#include "core/json.h"

namespace stepbench {
namespace {

constexpr int kPlanFormat = 1;

using PlanEntries = std::map<std::string, std::string>;

std::string FirstDifference(const PlanEntries& a, const PlanEntries& b, std::string_view wording) {
  const auto value = [](const PlanEntries& entries, const std::string& key) {
    return entries.contains(key) ? entries.at(key) : "not set";
  };
  for (const PlanEntries* entries : {&a, &b}) {
    for (const auto& [key, text] : *entries) {
      if (value(a, key) != value(b, key)) {
        return fmt::format(fmt::runtime(wording), key, value(a, key), value(b, key));
      }
    }
  }
  return "";
}

// As it is after saving, which replaces bytes that are not UTF-8.
PlanEntries AsSaved(const PlanEntries& entries) {
  return Json::parse(JsonText(entries)).get<PlanEntries>();
}

// What explains many differences at once comes before any of them.
std::string ChiefDifference(const PlanEntries& a, const PlanEntries& b, std::string_view wording) {
  const auto those = [](PlanEntries entries, std::string_view ending) {
    std::erase_if(entries, [&](const auto& entry) { return !entry.first.ends_with(ending); });
    return AsSaved(entries);
  };
  for (const char* ending : {"the command", "version", "experiments", ": detectors", ""}) {
    if (auto text = FirstDifference(those(a, ending), those(b, ending), wording); !text.empty()) {
      return text;
    }
  }
  return "";
}

}  // namespace

Plan Plan::Load(const std::filesystem::path& file) {
  return ReadJson(file, [&](const Json& json) {
    CheckFormat(json, kPlanFormat, file);
    return Plan{json.at("shared").get<PlanEntries>(), json.at("local").get<PlanEntries>()};
  });
}

void Plan::Save(const std::filesystem::path& file) const {
  WriteJson(file, {{"format", kPlanFormat}, {"shared", shared}, {"local", local}});
}

std::string Plan::Difference(const Plan& now) const {
  constexpr std::string_view kWording = "{} was {}, and is now {}";
  const std::string text = ChiefDifference(shared, now.shared, kWording);
  return text.empty() ? ChiefDifference(local, now.local, kWording) : text;
}

std::string Plan::SharedDifference(const Plan& there) const {
  return ChiefDifference(shared, there.shared, "{} is {} here, but {} there");
}

}  // namespace stepbench
