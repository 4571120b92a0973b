#include "reports/analysis/min_height.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "reports/analysis/height_fit.h"

namespace stepbench {
namespace {

using RecordsOfRow = std::vector<const TrialRecord*>;

bool IsObjectAtOwnSize(const TrialRecord& record,
                       const std::vector<ExperimentIdentity>& experiments) {
  const auto experiment =
      std::ranges::find(experiments, record.experiment, &ExperimentIdentity::name);
  if (experiment == experiments.end()) {
    return false;
  }
  const auto setting = [&](const std::string& key) {  // As TOML.
    const auto axis = std::ranges::find(record.condition, key, &Condition::value_type::first);
    if (axis != record.condition.end()) {
      return axis->second.Toml();
    }
    return experiment->given.contains(key) && experiment->settings.contains(key)
               ? experiment->settings.at(key)
               : "";
  };
  const std::string family = setting("scene.family");
  const bool is_object = family == R"("obstacle")" ||
                         (family == R"("mesh")" && setting("scene.mesh_role") != R"("world")");
  const std::string height = setting(std::string(kHeightKey));
  return is_object && height.find_first_not_of("0.") == std::string::npos;  // Absent, or 0.
}

// The swept height, or else the true one if the trials agree on it.
std::optional<double> HeightOfRow(const RecordsOfRow& row) {
  constexpr double kStepsPerMetre = 1e4;
  for (const auto& [key, value] : row.front()->condition) {
    if (key == kHeightKey && value.Number() > 0) {
      return value.Number();
    }
  }
  std::optional<double> height_m;
  for (const TrialRecord* record : row) {
    if (record->true_height_m) {
      const double own_m =
          std::round(std::abs(*record->true_height_m) * kStepsPerMetre) / kStepsPerMetre;
      if (std::abs(own_m - height_m.value_or(own_m)) > 2 / kStepsPerMetre) {
        return std::nullopt;
      }
      height_m = std::min(own_m, height_m.value_or(own_m));
    }
  }
  return height_m;
}

// The trials of one detector at one point of the other axes.
struct HeightCurve {
  const TrialRecord* first = nullptr;
  Condition condition;
  std::vector<HeightTrial> trials;
};

std::vector<HeightCurve> HeightCurves(const std::vector<TrialRecord>& records,
                                      const std::vector<ExperimentIdentity>& experiments) {
  std::map<std::array<int, 3>, RecordsOfRow> rows;
  for (const TrialRecord& record : records) {
    if (record.applicable) {
      rows[{record.experiment_index, record.detector_index, record.condition_index}].push_back(
          &record);
    }
  }
  std::vector<HeightCurve> curves;
  std::map<std::tuple<int, int, std::string>, std::size_t> places;
  for (const auto& [indices, row] : rows) {
    const std::optional<double> height_m = HeightOfRow(row);
    if (!height_m || IsObjectAtOwnSize(*row.front(), experiments)) {
      continue;
    }
    const Condition point = WithoutHeight(row.front()->condition);
    const auto [place, is_new] =
        places.try_emplace({indices[0], indices[1], ConditionText(point)}, curves.size());
    if (is_new) {
      curves.push_back({.first = row.front(), .condition = point});
    }
    for (const TrialRecord* record : row) {
      curves[place->second].trials.push_back(
          {*height_m, record->trial, OutcomeOf(*record), record->passages});
    }
  }
  return curves;
}

double InCentimetres(double length_m) { return std::round(length_m * 1e4) / 100; }

std::string IntervalWords(const MinHeight& fit) {
  if (fit.low_m && fit.high_m) {
    return fmt::format("95% interval {:g} to {:g} cm", InCentimetres(*fit.low_m),
                       InCentimetres(*fit.high_m));
  }
  if (fit.low_m) {
    return fmt::format("95% interval from {:g} cm, with no upper end", InCentimetres(*fit.low_m));
  }
  if (fit.high_m) {
    return fmt::format("95% interval up to {:g} cm, with no lower end", InCentimetres(*fit.high_m));
  }
  return "the tested heights do not bound its 95% interval";
}

std::string MeasuredWords(const MinHeight& fit) {
  const double h90_cm = InCentimetres(fit.h90_m.value_or(0));
  const std::string from = fmt::format("{:.{}f}", h90_cm, h90_cm < 1 ? 2 : 1);
  const std::string heights =
      fit.works_to_m ? fmt::format("from {} to about {:g} cm", from, InCentimetres(*fit.works_to_m))
                     : fmt::format("of {} cm or more", from);
  return fmt::format("finds steps {} in 90% of trials ({}){}", heights, IntervalWords(fit),
                     fit.works_to_m ? ", but misses higher ones more often" : "");
}

std::string BelowRangeWords(const MinHeight& fit) {
  return fmt::format(
      "finds steps of {:g} cm, the {} tested, in at least 90% of trials, so its limit may be "
      "lower{}",
      InCentimetres(fit.tested.front().height_m), fit.tested.size() > 1 ? "lowest" : "only height",
      fit.works_to_m
          ? fmt::format("; above {:g} cm it misses more often", InCentimetres(*fit.works_to_m))
          : "");
}

std::string AboveRangeWords(const MinHeight& fit) {
  const TestedHeight best = std::ranges::max(
      fit.tested, {}, [](const TestedHeight& height) { return height.found.Ratio(); });
  if (fit.tested.size() == 1) {
    return fmt::format(
        "finds steps of {:g} cm, the only height tested, in {} of {} trials, short "
        "of 90%",
        InCentimetres(best.height_m), best.found.count, best.found.total);
  }
  return fmt::format(
      "reaches 90% of trials at no tested height from {:g} to {:g} cm ({})",
      InCentimetres(fit.tested.front().height_m), InCentimetres(fit.tested.back().height_m),
      best.found.count == 0 ? "it found no step at all"
                            : fmt::format("at best {} of {}, at {:g} cm", best.found.count,
                                          best.found.total, InCentimetres(best.height_m)));
}

std::string UnreliableWords(const MinHeight& fit) {
  std::vector<std::string> reasons;
  const auto add = [&](std::string_view fault, const std::optional<Estimate>& rate, double most) {
    if (rate && rate->value > most) {
      reasons.push_back(fmt::format("{} in {:.0f}% of trials (the limit is {:.0f}%)", fault,
                                    100 * rate->value, 100 * most));
    }
  };
  add("marks the step's place", fit.false_alarm_rate, kMostFalseAlarms);
  add("would stop the robot", fit.false_stop_rate, kMostFalseStops);
  return fmt::format("is unreliable, so it has no minimum height: with the step taken away, it {}",
                     fmt::join(reasons, " and "));
}

}  // namespace

bool TestedHeight::SurelyWorks() const {
  const std::optional<Estimate> rate = WilsonRate(found, passages);
  return rate && rate->low >= kWantedRate;
}

bool TestedHeight::SurelyFails() const {
  const std::optional<Estimate> rate = WilsonRate(found, passages);
  return rate && rate->high < kWantedRate;
}

std::string_view MinHeight::StatusName() const {
  constexpr std::array kNames = {"measured", "below-range", "above-range", "unreliable"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string MinHeight::Finding() const {
  constexpr std::array kWords = {MeasuredWords, BelowRangeWords, AboveRangeWords, UnreliableWords};
  return fmt::format("{} {}.", detector, kWords.at(static_cast<std::size_t>(status))(*this));
}

std::string MinHeight::Sentence() const {
  const bool works = status == HeightStatus::kMeasured || status == HeightStatus::kBelowRange;
  return enough_trials ? Finding() : Finding() + " " + TooFewTrialsSentence(works);
}

std::string TooFewTrialsSentence(bool to_show_rate) {
  return "There were too few trials to be sure" +
         (to_show_rate ? fmt::format(": showing 90% takes {0} hits in {0}, and more after a miss.",
                                     kTrialsToShowRate)
                       : ".");
}

Condition WithoutHeight(Condition condition) {
  std::erase_if(condition, [](const auto& axis) { return axis.first == kHeightKey; });
  return condition;
}

std::vector<MinHeight> MinHeights(const std::vector<TrialRecord>& records,
                                  const std::vector<ExperimentIdentity>& experiments) {
  std::vector<MinHeight> fits;
  for (const HeightCurve& curve : HeightCurves(records, experiments)) {
    if (std::optional<MinHeight> fit = FitMinHeight(curve.trials)) {
      fit->experiment = curve.first->experiment;
      fit->detector = curve.first->detector;
      fit->condition = curve.condition;
      fits.push_back(std::move(*fit));
    }
  }
  return fits;
}

}  // namespace stepbench
