#include "bench/output/plan.h"

#include "core/io/json.h"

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
  for (const char* ending : {"the command", "version", "experiments", ": detectors", "build", ""}) {
    if (auto text = FirstDifference(those(a, ending), those(b, ending), wording); !text.empty()) {
      return text;
    }
  }
  return "";
}

std::string FileDifference(const PlanEntries& a, const PlanEntries& b, std::string_view wording) {
  PlanEntries completed_a = AsSaved(a);
  PlanEntries completed_b = AsSaved(b);
  completed_a.insert(completed_b.begin(), completed_b.end());
  completed_b.insert(completed_a.begin(), completed_a.end());
  return FirstDifference(completed_a, completed_b, wording);
}

}  // namespace

Plan Plan::Load(const std::filesystem::path& file) {
  return ReadJson(file, [&](const Json& json) {
    CheckFormat(json, kPlanFormat, file);
    return Plan{json.at("shared").get<PlanEntries>(), json.at("local").get<PlanEntries>(),
                json.value("files", PlanEntries())};
  });
}

void Plan::Save(const std::filesystem::path& file) const {
  WriteJson(file,
            {{"format", kPlanFormat}, {"shared", shared}, {"local", local}, {"files", files}});
}

std::string Plan::Difference(const Plan& now) const {
  constexpr std::string_view kWording = "{} was {}, and is now {}";
  std::string text = ChiefDifference(shared, now.shared, kWording);
  text = text.empty() ? FileDifference(files, now.files, kWording) : text;
  return text.empty() ? ChiefDifference(local, now.local, kWording) : text;
}

std::string Plan::SharedDifference(const Plan& there) const {
  constexpr std::string_view kWording = "{} is {} here, but {} there";
  const std::string text = ChiefDifference(shared, there.shared, kWording);
  return text.empty() ? FileDifference(files, there.files, kWording) : text;
}

}  // namespace stepbench
