#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/config/options.h"
#include "reports/gate/figures.h"

namespace stepbench {

// The keys under [gate] that somebody gave, such as "gate.margin.recall".
using GateKeys = std::map<std::string, double>;

// Declares every key under [gate], and returns those that were given.
GateKeys DeclareGate(const Options& options);

// The margins and requirements that hold in one comparison.
class GateRules {
 public:
  // Where the two suites disagree the stricter holds, so that a change cannot loosen the gate that
  // judges it. `overrides` replace both.
  GateRules(const GateKeys& base, const GateKeys& next, const GateKeys& overrides);

  [[nodiscard]] double Margin(const FigureInfo& info) const;
  [[nodiscard]] std::optional<double> Requirement(const FigureInfo& info) const;
  [[nodiscard]] std::optional<double> HighestH90M() const;
  [[nodiscard]] std::optional<double> LowestSafeSpeedMps() const;
  [[nodiscard]] double TimeMargin() const;
  [[nodiscard]] double ExtraTailMargin() const;  // Added to a margin of time, for its p95.
  [[nodiscard]] std::optional<double> SeparateTimeMargin() const;

 private:
  [[nodiscard]] std::optional<double> Find(const std::string& key) const;

  GateKeys keys_;
};

}  // namespace stepbench
