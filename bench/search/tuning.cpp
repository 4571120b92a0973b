#include "bench/search/tuning.h"

#include <cmath>
#include <numeric>

#include "bench/catalogue.h"
#include "bench/hosts/score_range.h"
#include "bench/output/output_file.h"
#include "bench/run/runner.h"
#include "core/error.h"

namespace stepbench {
namespace {

constexpr int kRounds = 5;
constexpr int kParents = 3;

Settings OnTuningStreams(Settings settings) {
  settings.Set({"streams", {std::string("tuning")}});
  return settings;
}

// Axes are logarithmic, since most options are scales and thresholds.
double PlaceOnAxis(const Declaration& axis) {
  const auto [low, high] = *axis.tuning;
  return std::log(std::clamp(*axis.value.Number(), low, high) / low) / std::log(high / low);
}

Value ValueOnAxis(const Declaration& axis, double place) {
  const double value = axis.tuning->low * std::pow(axis.tuning->high / axis.tuning->low, place);
  if (axis.whole) {
    return {std::int64_t{std::lround(value)}};
  }
  return {std::stod(fmt::format("{:.2g}", value))};
}

}  // namespace

double Merit(const Summary& summary) {
  const auto value = [](const std::optional<Estimate>& figure) {
    return figure ? figure->value : 0;
  };
  std::vector<double> f1_scores;
  std::vector<double> detections;
  std::vector<double> false_stops;
  std::vector<double> distance_errors_m;
  for (const DetectorSummary& detector : summary.detectors) {
    if (const PooledFigures& total = detector.total; total.recall) {
      f1_scores.push_back(F1Score(value(total.precision), value(total.recall)));
    }
    if (detector.total.distance_error_m) {
      distance_errors_m.push_back(detector.total.distance_error_m->mean_abs);
    }
    for (const SummaryRow& row : detector.rows) {
      if (row.detection_rate) {
        detections.push_back(row.detection_rate->value);
      }
      if (row.false_stop_rate) {
        false_stops.push_back(row.false_stop_rate->value);
      }
    }
  }
  const auto mean = [](const std::vector<double>& values) {
    return SpreadOf(values).value_or(ErrorSpread()).mean;
  };
  return summary.FailedFrames() > 0 ? -1
                                    : (mean(f1_scores) + mean(detections)) / 2 - mean(false_stops) -
                                          mean(distance_errors_m);
}

Tuner::Tuner(const std::string& suite, Settings overrides, const std::vector<std::string>& keys)
    : suite_name_(suite),
      overrides_(OnTuningStreams(std::move(overrides))),
      suite_(LoadSuite(suite, overrides_)) {
  const auto& pools = suite_.experiments().front().setups.front().detectors;
  if (pools.size() != 1) {
    throw InputError("`tune` takes one detector. Name it with --detector NAME.");
  }
  const std::vector<Declaration>& options = pools.front()->options();
  std::ranges::copy_if(options, std::back_inserter(axes_), [&](const Declaration& option) {
    const auto names_it = [&](const std::string& key) {
      return (option.key + ".").find("." + key + ".") != std::string::npos || option.key == key;
    };
    return option.tuning && !overrides_.Find(option.key) &&
           (keys.empty() || std::ranges::any_of(keys, names_it));
  });
  if (axes_.empty()) {
    throw InputError(
        "{} has no such option to tune. `stepbench list keys` marks those that can be.",
        pools.front()->name());
  }
}

std::vector<Candidate> Tuner::Search(int budget, Observer& observer) const {
  Random random = suite_.experiments().front().setups.front().random.Fork("search");
  Point centre(axes_.size());
  std::ranges::transform(axes_, centre.begin(), PlaceOnAxis);
  std::vector<Point> points = {centre};
  std::vector<Candidate> candidates(1);
  for (const Declaration& axis : axes_) {
    candidates.front().settings.Set({axis.key, axis.value});
  }

  Progress progress(observer, "Sequences", kRounds * suite_.Trials().size());
  for (int round = 0, done = 0; round < kRounds; ++round) {
    const double spread = 0.3 * std::pow(0.7, round);
    while (std::ssize(points) < budget * (round + 1) / kRounds) {
      const Point step =
          Point::NullaryExpr(centre.size(), [&] { return spread * random.Normal(); });
      points.emplace_back((centre + step).max(0).min(1));
      candidates.push_back({SettingsAt(points.back())});
    }
    Evaluate(std::span(candidates).subspan(done), progress);
    done = static_cast<int>(candidates.size());

    std::vector<int> ranks(done);
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::stable_sort(ranks, std::greater(), [&](int i) { return candidates[i].merit; });
    ranks.resize(std::min(done, kParents));
    centre.setZero();
    for (const int parent : ranks) {
      centre += points[parent] / ranks.size();
    }
  }
  return candidates;
}

Settings Tuner::SettingsAt(const Point& point) const {
  Settings settings;
  for (int i = 0; i < point.size(); ++i) {
    settings.Set({axes_[i].key, ValueOnAxis(axes_[i], point[i]), "tune"});
  }
  return settings;
}

void Tuner::Evaluate(std::span<Candidate> candidates, Progress& progress) const {
  std::vector<Suite> variants;
  for (const Candidate& candidate : candidates) {
    Settings settings = overrides_;
    settings.Merge(candidate.settings);
    variants.push_back(LoadSuite(suite_name_, settings));
  }
  const auto all_variants = [&](const TrialSpec& spec) {
    DetectorPools pools;
    for (const Suite& variant : variants) {
      pools.push_back(variant.SetupOf(spec).detectors.front());
    }
    return pools;
  };
  std::mutex mutex;
  int highest_score = 0;
  std::vector<std::vector<TrialRecord>> records(candidates.size());
  const auto keep = [&](const TrialRecord& record, const DetectorPool& pool) {
    const std::scoped_lock lock(mutex);
    highest_score = std::max(highest_score, pool.highest_score());
    records[record.detector_index].push_back(record);
  };
  RunTrials(suite_.Trials(), {std::bind_front(&Suite::Stage, &suite_), all_variants, keep},
            progress);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    candidates[i].merit = Merit(Summarise(records[i]));
  }
  RefuseZeroAndOne(highest_score, "of the detector");
}

TuneResult Tune(const TuneOptions& options, Observer& observer) {
  RequireWithin("--budget", options.budget, 5, 2000);
  const Tuner tuner(options.suite.name, options.suite.overrides, options.only);
  const OutputOptions output = OutputOf(options.output, {options.suite});
  PrepareOutputFile(output, FileFormat::kToml);
  const std::vector<Candidate> candidates = tuner.Search(options.budget, observer);
  TuneResult result{candidates.front(), std::ranges::max(candidates, {}, &Candidate::merit)};
  std::string toml =
      fmt::format("# The best of {} candidates on the tuning streams: merit {:.3f}, from {:.3f}.\n",
                  candidates.size(), result.best.merit, result.start.merit);
  for (const Setting& setting : result.best.settings.all()) {
    toml += fmt::format("{} = {}\n", setting.key, setting.value.Toml());
  }
  WriteOutputFile(output, FileFormat::kToml, toml);
  return result;
}

}  // namespace stepbench
