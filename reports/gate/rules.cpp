#include "reports/gate/rules.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

namespace stepbench {
namespace {

constexpr const char* kTimeKey = "gate.margin.time";
constexpr const char* kTailTimeKey = "gate.margin.time_p95";
constexpr const char* kSeparateTimeKey = "gate.margin.separate_time";
constexpr const char* kH90Key = "gate.at_most.h90_m";
constexpr const char* kSafeSpeedKey = "gate.at_least.safe_speed_mps";

struct GateKey {
  std::string key;
  double fallback = 0;
  double highest = 0;
  std::string help;
  bool only_if_given = true;
};

std::string MarginKey(const FigureInfo& info) { return fmt::format("gate.margin.{}", info.key); }

std::string RequirementKey(const FigureInfo& info) {
  return fmt::format("gate.{}.{}", info.more_is_better ? "at_least" : "at_most", info.key);
}

std::vector<GateKey> ListGateKeys() {
  std::vector<GateKey> keys = {
      {kTimeKey, 0.1, 100, "Slowdown that passes, as a share, under --time-against", false},
      {kTailTimeKey, 0.25, 100, "By how much more the 95th percentile may slow down", false},
      {kSeparateTimeKey, 100, 100, "If given: slowdown that passes between separate runs"},
      {kH90Key, 10, 10, "If given: the highest h90 that passes"},
      {kSafeSpeedKey, 0, 10, "If given: the lowest speed from `safe-speed` that passes"}};
  for (const FigureInfo& info : kFigures) {
    const double highest = info.metres ? 50 : info.Unit();
    keys.push_back({MarginKey(info), info.margin, highest,
                    fmt::format("Worsening of {} that passes", info.label), false});
    keys.push_back({RequirementKey(info), info.more_is_better ? 0 : highest, highest,
                    fmt::format("If given: the limit for {}", info.label)});
  }
  return keys;
}

const std::vector<GateKey>& AllGateKeys() {
  static const std::vector<GateKey> keys = ListGateKeys();
  return keys;
}

GateKeys WithDefaultMargins(GateKeys keys) {
  for (const GateKey& key : AllGateKeys()) {
    if (!key.only_if_given) {
      keys.try_emplace(key.key, key.fallback);
    }
  }
  return keys;
}

}  // namespace

GateKeys DeclareGate(const Options& options) {
  Options root = options;
  GateKeys given;
  for (const GateKey& key : AllGateKeys()) {
    double value = key.fallback;
    root.Number(key.key, value, {0, key.highest}, key.help);
    if (root.Given(key.key)) {
      given[key.key] = value;
    }
  }
  return given;
}

GateRules::GateRules(const GateKeys& base, const GateKeys& next, const GateKeys& overrides)
    : keys_(WithDefaultMargins(base)) {
  for (const auto& [key, value] : WithDefaultMargins(next)) {
    double& kept = keys_.try_emplace(key, value).first->second;
    kept = key.starts_with("gate.at_least.") ? std::max(kept, value) : std::min(kept, value);
  }
  for (const auto& [key, value] : overrides) {
    keys_[key] = value;
  }
}

double GateRules::Margin(const FigureInfo& info) const { return keys_.at(MarginKey(info)); }

std::optional<double> GateRules::Requirement(const FigureInfo& info) const {
  return Find(RequirementKey(info));
}

std::optional<double> GateRules::HighestH90M() const { return Find(kH90Key); }
std::optional<double> GateRules::LowestSafeSpeedMps() const { return Find(kSafeSpeedKey); }
double GateRules::TimeMargin() const { return keys_.at(kTimeKey); }
double GateRules::ExtraTailMargin() const { return keys_.at(kTailTimeKey); }

std::optional<double> GateRules::SeparateTimeMargin() const { return Find(kSeparateTimeKey); }

std::optional<double> GateRules::Find(const std::string& key) const {
  const auto found = keys_.find(key);
  return found == keys_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace stepbench
