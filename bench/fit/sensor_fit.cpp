#include "bench/fit/sensor_fit.h"

#include "bench/fit/floor_holes.h"
#include "bench/fit/floor_pattern.h"
#include "bench/fit/floor_statistics.h"
#include "bench/fit/least_squares.h"
#include "bench/fit/noise_layers.h"
#include "core/median.h"
#include "core/os/parallel.h"
#include "core/units.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

using Bends = NoiseLayers::Bends;
using ByRange = Eigen::Array<double, Roughness::kRanges, 1>;

constexpr int kViews = 12;      // That a round simulates.
constexpr double kTiny = 1e-7;  // Keeps the logarithm of a perfect sensor's error finite.

template <std::size_t kCount>
Eigen::Array<double, kCount, 1> MeansOf(const std::array<Spread, kCount>& spreads) {
  Eigen::Array<double, kCount, 1> means;
  std::ranges::transform(spreads, means.begin(), &Spread::Mean);
  return means + kTiny;
}

// One over the error of a logarithm, which has a floor since no model is that true.
template <std::size_t kCount>
Eigen::Array<double, kCount, 1> WeightsOf(const std::array<Spread, kCount>& spreads,
                                          double frames) {
  Eigen::Array<double, kCount, 1> weights;
  std::ranges::transform(spreads, weights.begin(), [&](const Spread& spread) {
    return spread.count < 2 * frames ? 0 : 1 / std::sqrt(Square(0.04) + frames / spread.count);
  });
  return weights;
}

constexpr std::array kNoiseTerms = {&DepthSensor::noise_m, &DepthSensor::noise_per_m,
                                    &DepthSensor::noise_per_m2, &DepthSensor::disparity_noise_px,
                                    &DepthSensor::slant_noise_m};

void ScaleNoise(DepthSensor& sensor, double factor) {
  for (const auto term : kNoiseTerms) {
    sensor.*term *= factor;
  }
}

void ScaleWarp(DepthSensor& sensor, double factor) {
  for (double* term : {&sensor.warp_m, &sensor.warp_per_m, &sensor.warp_per_m2}) {
    *term *= factor;
  }
}

class SensorFit {
 public:
  SensorFit(FloorFrames frames, const Zone& zone);

  [[nodiscard]] FittedSensor Nearest(std::string_view preset) const;
  [[nodiscard]] FittedSensor Refined(FittedSensor fit) const;
  // If the errors are no more than the file's rounding gives.
  [[nodiscard]] std::optional<FittedSensor> Ideal() const;

 private:
  [[nodiscard]] FloorStatistics Measure(const DepthSensor* sensor, int views) const {
    return MeasureFloors(frames_, zone_, nearness_, sensor, views);
  }
  [[nodiscard]] double Misfit(const DepthSensor& sensor) const;
  [[nodiscard]] ByRange NoiseByRange(const DepthSensor& sensor) const;
  [[nodiscard]] double UsualNoise(const DepthSensor& sensor) const;
  [[nodiscard]] double UsualWarp(const DepthSensor& sensor) const;
  [[nodiscard]] DepthSensor Reweighted(const DepthSensor& sensor, const ByRange& target) const;
  [[nodiscard]] DepthSensor Recurved(const DepthSensor& sensor, const ByRange& target) const;
  void MatchRanges(const Roughness& twin, DepthSensor& sensor) const;
  void MatchHabits(const FloorStatistics& twin, DepthSensor& sensor) const;
  void LimitWarp(DepthSensor& sensor) const;
  void MatchSink(const FloorStatistics& twin, DepthSensor& sensor) const;

  FloorFrames frames_;
  Zone zone_;
  Intrinsics camera_;
  Range nearness_;
  ByRange range_nearness_;
  ByRange range_cosines_;
  FloorStatistics real_;
  Bends weights_;
  ByRange range_weights_;
};

SensorFit::SensorFit(FloorFrames frames, const Zone& zone)
    : frames_(std::move(frames)), zone_(zone), camera_(frames_.front()->frame.depth->camera) {
  const FloorFrame& seen = *frames_[frames_.size() / 2];
  const FloorErrors errors = FloorErrors::Of(*seen.frame.depth, *seen.floor, zone);
  const auto rays = RaysOf(camera_);
  std::vector<std::pair<float, float>> samples;  // Inverse depth, and the cosine of incidence.
  for (int i = 0; i < camera_.Size().area(); i += 13) {
    if (errors.counted(i) != 0) {
      const float length = (*rays)(i / camera_.width_px, i % camera_.width_px).norm();
      samples.emplace_back(errors.nearness(i),
                           errors.nearness(i) / length / seen.floor->plane.norm());
    }
  }
  if (samples.size() < 100) {
    throw InputError("no floor is visible within score.range_m = [{}]. Widen it.",
                     fmt::join(zone.range_m, ", "));
  }
  std::ranges::sort(samples);
  nearness_ = {samples.front().first, samples.back().first + 1e-3};
  for (int i = 0; i < Roughness::kRanges; ++i) {
    range_nearness_[i] = std::lerp(nearness_.low, nearness_.high, (i + 0.5) / Roughness::kRanges);
    const auto near = std::lower_bound(samples.begin(), samples.end() - 1,
                                       std::pair<float, float>(range_nearness_[i], 0));
    std::vector<float> cosines;
    std::transform(near - std::min<std::ptrdiff_t>(50, near - samples.begin()), near + 1,
                   std::back_inserter(cosines), [](const auto& sample) { return sample.second; });
    range_cosines_[i] = std::min(1.0F, Median(cosines));
  }
  real_ = Measure(nullptr, static_cast<int>(frames_.size()));
  weights_ = WeightsOf(real_.errors.bends, static_cast<double>(frames_.size()));
  range_weights_ = WeightsOf(real_.errors.by_range, static_cast<double>(frames_.size()));
}

double SensorFit::Misfit(const DepthSensor& sensor) const {
  const Roughness twin = Measure(&sensor, 2).errors;
  const auto unevenness = [](const auto& ratios, const auto& weights) {
    const auto squares = weights.square().eval();
    const double level = (squares * ratios.log()).sum() / (squares.sum() + kTiny);
    return std::sqrt((squares * (ratios.log() - level).square()).sum() / (squares.sum() + kTiny));
  };
  return unevenness(MeansOf(real_.errors.bends) / MeansOf(twin.bends), weights_) +
         unevenness(MeansOf(real_.errors.by_range) / MeansOf(twin.by_range), range_weights_);
}

// A preset that is coarser than the image is tried as it is, as if enlarged, and at the image's own
// pitch. The first cannot give fine noise at all, so it must fit clearly better.
FittedSensor SensorFit::Nearest(std::string_view preset) const {
  constexpr double kWithoutDisparity = 1;
  constexpr double kEnlarged = 1.5;
  const bool triangulates = ShowsDisparitySteps(frames_);
  std::vector<std::pair<double, FittedSensor>> candidates;
  for (const auto& [name, summary, sensor] : DepthPresets()) {
    // A floor does not tell a baseline from less noise, so the D455 is fitted only on request.
    if (sensor == DepthSensor() || (preset.empty() ? name == "realsense-d455" : preset != name)) {
      continue;
    }
    candidates.push_back({0, {std::string(name), sensor}});
    if (sensor.focal_px < kAsFineAsImage * camera_.fx_px) {
      candidates.push_back(candidates.back());
      candidates.back().second.sensor.focal_px = std::round(camera_.fx_px);
    }
  }
  ParallelFor(static_cast<int>(candidates.size()), [&](int i) {
    auto& [misfit, candidate] = candidates[i];
    DepthSensor& sensor = candidate.sensor;
    FitHoles({frames_.front(), frames_.back()}, zone_, sensor);
    misfit = Misfit(sensor) * (sensor.focal_px < kAsFineAsImage * camera_.fx_px ? kEnlarged : 1) +
             (triangulates && sensor.baseline_m == 0 ? kWithoutDisparity : 0);
  });
  return std::ranges::min(candidates, {}, &decltype(candidates)::value_type::first).second;
}

ByRange SensorFit::NoiseByRange(const DepthSensor& sensor) const {
  const NoiseCurves curves(sensor, sensor.focal_px);
  return range_nearness_.binaryExpr(range_cosines_, [&](double nearness, double cosine) -> double {
    return curves.Noise(nearness, sensor.Slant(cosine));
  });
}

double SensorFit::UsualNoise(const DepthSensor& sensor) const {
  return NoiseByRange(sensor).mean();
}

double SensorFit::UsualWarp(const DepthSensor& sensor) const {
  const NoiseCurves curves(sensor, sensor.focal_px);
  return range_nearness_.unaryExpr([&](double w) -> double { return curves.Warp(w); }).mean();
}

// The sensor's own terms, in other proportions.
DepthSensor SensorFit::Reweighted(const DepthSensor& sensor, const ByRange& target) const {
  const auto with = [&](const Eigen::VectorXd& logarithms) {
    DepthSensor other = sensor;
    for (int i = 0; const auto term : kNoiseTerms) {
      other.*term *= std::exp(logarithms[i++]);
    }
    return other;
  };
  const Residuals residuals = [&](const Eigen::VectorXd& logarithms) {
    Eigen::VectorXd all(Roughness::kRanges + kNoiseTerms.size());
    all << range_weights_ * (NoiseByRange(with(logarithms)) / target).log(), 0.7 * logarithms;
    return all;
  };
  return with(LeastSquares(residuals, Eigen::VectorXd::Zero(kNoiseTerms.size())));
}

// Any curve that the model has.
DepthSensor SensorFit::Recurved(const DepthSensor& sensor, const ByRange& target) const {
  const double usual = UsualNoise(sensor);
  const double w = range_nearness_.mean();
  const auto with = [&](const Eigen::VectorXd& roots) {
    DepthSensor other = sensor;
    ScaleNoise(other, 0);
    other.noise_origin_m = 0;
    other.noise_m = Square(roots[0]) * usual / Square(w);
    other.noise_per_m = Square(roots[1]) * usual / w;
    (other.baseline_m > 0 ? other.disparity_noise_px : other.noise_per_m2) =
        Square(roots[2]) * usual * (other.baseline_m > 0 ? other.focal_px * other.baseline_m : 1);
    other.slant_gain = std::min(Square(roots[3]), 10.0);
    return other;
  };
  const Residuals residuals = [&](const Eigen::VectorXd& roots) {
    Eigen::VectorXd all(Roughness::kRanges + 3);
    // Terms that would cancel each other's trend are discouraged.
    all << range_weights_ * (NoiseByRange(with(roots)) / target).log(), roots[0], roots[1],
        roots[3];
    return all;
  };
  return with(LeastSquares(residuals, Eigen::Vector4d::Constant(0.5)));
}

// One floor cannot tell range from slant, so the preset's curve is changed as little as will fit.
void SensorFit::MatchRanges(const Roughness& twin, DepthSensor& sensor) const {
  const ByRange shares = range_weights_ / (range_weights_.sum() + kTiny);
  const ByRange target =
      NoiseByRange(sensor) * MeansOf(real_.errors.by_range) / MeansOf(twin.by_range);
  const auto level = [&](const ByRange& ratios) { return (shares * ratios.log()).sum(); };
  const auto unevenness = [&](const DepthSensor& other) {
    const ByRange ratios = target / NoiseByRange(other);
    return std::sqrt((shares * (ratios.log() - level(ratios)).square()).sum());
  };
  const double usual = UsualNoise(sensor);
  const ByRange levelled = target / std::exp(level(target / NoiseByRange(sensor)));
  if (unevenness(sensor) > 0.03) {
    sensor = Reweighted(sensor, levelled);
  }
  if (unevenness(sensor) > 0.07) {
    sensor = Recurved(sensor, levelled);
  }
  ScaleNoise(sensor, usual / UsualNoise(sensor));
}

// Heavy tails, and what stays from frame to frame.
void SensorFit::MatchHabits(const FloorStatistics& twin, DepthSensor& sensor) const {
  const double peaks = std::log(real_.errors.Peakedness(1, 3) / twin.errors.Peakedness(1, 3));
  sensor.tails = std::sqrt(std::clamp(Square(sensor.tails) + 2 * peaks, 0.0, 1.0));
  const auto correct = [&](double& share, int first, int last) {
    share = std::clamp(share + real_.errors.Kept(real_.changes, first, last) -
                           twin.errors.Kept(twin.changes, first, last),
                       0.0, 1.0);
  };
  correct(sensor.persistence, 1, 2);
  correct(sensor.pattern_persistence, 4, 5);
}

// Noise strays both ways alike, and reflections only downwards.
void SensorFit::MatchSink(const FloorStatistics& twin, DepthSensor& sensor) const {
  constexpr std::size_t kFewestInView = 500;
  constexpr double kTailPerSink = 5;
  if (sensor.baseline_m == 0 || real_.grazing.size() < kFewestInView * frames_.size() ||
      twin.grazing.empty()) {
    return;
  }
  const auto [deep, high] = real_.Tails();
  const auto [twin_deep, twin_high] = twin.Tails();
  const double missing = (deep - high) - (twin_deep - twin_high);
  const double usual = twin.sinking / static_cast<double>(twin.grazing.size());
  sensor.sink =
      deep < 1.35 * high ? 0 : std::clamp(sensor.sink + missing / (kTailPerSink * usual), 0.0, 0.5);
}

// Bends say little of a broad warp, above all on a small floor. It must not exceed what is there.
void SensorFit::LimitWarp(DepthSensor& sensor) const {
  const auto variance = [&](double factor) {
    DepthSensor scaled = sensor;
    ScaleWarp(scaled, factor);
    return Square(Measure(&scaled, kViews).errors.height_m.Rms());
  };
  const double real = Square(real_.errors.height_m.Rms());
  if (const double with = variance(1); with > 1.2 * real) {
    const double without = variance(0);
    ScaleWarp(sensor,
              std::sqrt(std::clamp((real - without) / (with - without + kTiny * real), 0.0, 1.0)));
  }
}

FittedSensor SensorFit::Refined(FittedSensor fit) const {
  constexpr int kRounds = 5;
  DepthSensor& sensor = fit.sensor;
  FitSteps(frames_, sensor);
  FitHoles(frames_, zone_, sensor);
  const NoiseLayers prior(sensor, UsualNoise(sensor), UsualWarp(sensor),
                          camera_.fx_px / sensor.focal_px);
  NoiseLayers layers = prior;
  for (const int axis : {0, 1}) {
    layers.SetBands(axis, real_.errors.falls[axis].AreBands()
                              ? std::optional(MeasureBandWidthPx(frames_, zone_, axis))
                              : std::nullopt);
  }
  if (UsualWarp(sensor) == 0) {
    (sensor.baseline_m > 0 ? sensor.warp_per_m2 : sensor.warp_per_m) = kTiny;
  }
  DepthSensor best = sensor;
  double least = HUGE_VAL;
  for (int round = 0;; ++round) {
    const FloorStatistics twin = Measure(&sensor, kViews);
    const Bends change = (MeansOf(twin.errors.bends) > kTiny)
                             .select(MeansOf(real_.errors.bends) / MeansOf(twin.errors.bends), 1);
    const Eigen::Array2d gains(real_.errors.falls[0].Over(twin.errors.falls[0]),
                               real_.errors.falls[1].Over(twin.errors.falls[1]));
    // A round can go astray on a floor that shows little. The later of two alike is kept.
    if (const double misfit =
            (weights_ * change.log()).matrix().norm() + 100 * gains.log().abs().sum();
        misfit < 1.3 * least) {
      least = std::min(least, misfit);
      best = sensor;
    }
    if (round == kRounds) {
      break;
    }
    MatchRanges(twin.errors, sensor);
    MatchHabits(twin, sensor);
    MatchSink(twin, sensor);
    const Bends target = layers.Predict() * change.max(0.05).min(20);
    for (const int axis : {0, 1}) {
      layers.ScaleBands(axis, round > 0 ? std::clamp(gains[axis], 0.5, 2.0) : 1);
    }
    layers = layers.FittedTo(target, weights_, prior);
    layers.Shape(sensor);
    ScaleNoise(sensor, layers.Noise() / UsualNoise(sensor));
    ScaleWarp(sensor, layers.Warp() / UsualWarp(sensor));
  }
  sensor = best;
  LimitWarp(sensor);
  for (int round = 0; round < 2; ++round) {
    MatchHabits(Measure(&sensor, kViews), sensor);
  }
  DepthSensor whole = sensor;
  if (constexpr double kMuch = 0.4; real_.errors.Kept(real_.changes, 2, 5) > kMuch) {
    fit.pattern = MeasurePattern(frames_, zone_, sensor);
    whole.pattern = std::make_shared<FixedPattern>(FixedPattern::Of(fit.pattern));
  }
  fit.real_rms_m = real_.errors.height_m.Rms();
  fit.twin_rms_m =
      Measure(&whole, static_cast<int>(std::min<std::size_t>(frames_.size(), 2 * kViews)))
          .errors.height_m.Rms();
  return fit;
}

std::optional<FittedSensor> SensorFit::Ideal() const {
  const DepthSensor perfect;
  const Roughness rounding = Measure(&perfect, 2).errors;
  const Bends excess = MeansOf(real_.errors.bends) / MeansOf(rounding.bends);
  constexpr double kBentByLens = 0.002;  // Of the camera's height.
  const double rms_m = real_.errors.height_m.Rms();
  if (excess.head<6>().maxCoeff() > 1.5 ||
      rms_m > 2 * rounding.height_m.Rms() + kBentByLens / frames_.front()->floor->plane.norm()) {
    return std::nullopt;
  }
  FittedSensor fit{.preset = "ideal", .real_rms_m = rms_m, .twin_rms_m = rms_m};
  FitSteps(frames_, fit.sensor);
  return fit;
}

}  // namespace

FittedSensor NearestSensor(const RecordedFloor& floor) {
  const FloorFrames& all = floor.survey();
  const SensorFit fit({all[0], all[1], all[all.size() - 2], all.back()}, floor.zone());
  const std::optional<FittedSensor> ideal = fit.Ideal();
  return ideal ? *ideal : fit.Nearest("");
}

FittedSensor FitSensor(const FloorFrames& frames, const Zone& zone, std::string_view preset) {
  const SensorFit fit(frames, zone);
  const std::optional<FittedSensor> ideal = preset.empty() ? fit.Ideal() : std::nullopt;
  return ideal ? *ideal : fit.Refined(fit.Nearest(preset));
}

}  // namespace stepbench
