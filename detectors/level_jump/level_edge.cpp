#include "detectors/level_jump/level_edge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include <Eigen/LU>

#include "core/median.h"
#include "core/units.h"

namespace stepbench {
namespace {

using Sections = std::vector<CrossSection>;

constexpr int kLeastSections = 4;
constexpr float kShortRun = 6;
constexpr float kMeanOverMedian = 1.2F;

template <typename Measure>
float MiddleOf(const Sections& sections, const Measure& measure) {
  std::vector<float> values;
  for (const CrossSection& section : sections) {
    values.push_back(std::invoke(measure, section));
  }
  return Median(std::move(values));
}

// How much the sections disagree about a measure, as a multiple of what their noise explains.
float Disagreement(const Sections& run, float CrossSection::* measure) {
  const float usual = MiddleOf(run, measure);
  return kStddevPerMedian * MiddleOf(run, [&](const CrossSection& s) {
           return std::abs(s.*measure - usual) / s.jump_noise_m;
         });
}

bool LiesOn(const cv::Mat1b& marked, std::uint8_t mark, cv::Point2f pixel, int reach_px) {
  const cv::Rect around(cv::Point(pixel) - cv::Point(reach_px, reach_px),
                        cv::Size(2 * reach_px + 1, 2 * reach_px + 1));
  const cv::Rect seen = around & cv::Rect({}, marked.size());
  for (int row = seen.y; row < seen.br().y; ++row) {
    if (std::ranges::count(std::span(&marked(row, seen.x), seen.width), mark) > 0) {
      return true;
    }
  }
  return false;
}

// The sections of a chain whose sides may be level, as far as one strip can tell.
Sections LevelSections(const HeightScan& scan, const JumpField& field, const EdgeChain& chain,
                       const JumpRule& rule, const cv::Mat1b& marked) {
  ChainProfile profile(scan, chain.links);
  Sections sections;
  for (int i = 0; i < std::ssize(chain.links); ++i) {
    const EdgeLink& link = chain.links[i];
    const auto section = MeasureSection(scan, field, rule, link, i, profile);
    if (section &&
        std::max(section->near_tilt.norm(), section->far_tilt.norm()) <
            1 + 3 * section->tilt_noise &&
        !LiesOn(marked, MarkOf(section->height_m), scan.Pixel(link.PointAt(section->lip)),
                3 * scan.cell_px)) {
      sections.push_back(*section);
    }
  }
  return sections;
}

// Runs of sections that agree with the chain's usual jump. A run may skip two strips.
std::vector<Sections> ConsistentRuns(const Sections& sections) {
  const float usual_m = MiddleOf(sections, &CrossSection::jump_m);
  std::vector<Sections> runs;
  for (const CrossSection& section : sections) {
    if (std::abs(section.jump_m - usual_m) > std::abs(usual_m) / 2 + 3 * section.jump_noise_m) {
      continue;
    }
    if (runs.empty() || section.link.strip > runs.back().back().link.strip + 3) {
      runs.emplace_back();
    }
    runs.back().push_back(section);
  }
  return runs;
}

// The part of a run that favours its usual jump over none, by the sum of log-likelihood ratios.
// This cuts off the ends where a chain has wandered on through noise.
Sections Trimmed(const Sections& run) {
  constexpr float kMostRatio = 3;
  const float usual_m = MiddleOf(run, &CrossSection::jump_m);
  std::span<const CrossSection> best;
  float most = 0;
  float sum = 0;
  for (auto first = run.begin(), last = first; last != run.end(); ++last) {
    sum += std::clamp(usual_m * (last->jump_m - usual_m / 2) / Square(last->jump_noise_m),
                      -kMostRatio, kMostRatio);
    if (sum <= 0) {
      sum = 0;
      first = last + 1;
    } else if (sum > most) {
      most = sum;
      best = {first, last + 1};
    }
  }
  return {best.begin(), best.end()};
}

// The spread of the mean jump along copies of the run, shifted to either side. Errors that run a
// long way, such as a sensor's bands or the ribs of a floor, show here and not in a strip's noise.
float SpreadBeside(const Sections& run, const JumpField& field) {
  constexpr int kShifts = 24;
  const int clear = field.scale.gap + std::min(field.scale.length, 4);
  std::vector<float> sizes_m;
  for (int shift = -clear - kShifts; shift <= clear + kShifts; ++shift) {
    float sum_m = 0;
    int count = 0;
    for (const CrossSection& section :
         std::span(run).first(std::abs(shift) > clear ? run.size() : 0)) {
      for (int line = 0; line < kStripLines; ++line) {
        const int x = std::clamp(section.link.PlaceOn(line) + shift, 0, field.jump_m.cols - 1);
        const float jump_m = field.jump_m(section.link.strip * kStripLines + line, x);
        if (!std::isnan(jump_m)) {
          sum_m += jump_m;
          ++count;
        }
      }
    }
    if (count > std::ssize(run) * kStripLines / 2) {
      sizes_m.push_back(std::abs(sum_m) / static_cast<float>(count));
    }
  }
  return sizes_m.empty() ? 0 : kStddevPerMedian * Median(std::move(sizes_m));
}

// The search picks the luckiest of many winding paths, and pays for it here, in squared deviations:
// each link that strays from a parabola was a free choice.
float CostOfWinding(const Sections& run) {
  constexpr float kCostOfChoice = 1.5F;
  Eigen::MatrixX3f powers(run.size(), 3);
  Eigen::VectorXf places(run.size());
  for (int i = 0; i < std::ssize(run); ++i) {
    const auto strips = static_cast<float>(run[i].link.strip - run[run.size() / 2].link.strip);
    powers.row(i) << 1, strips, Square(strips);
    places[i] = static_cast<float>(run[i].link.place);
  }
  const Eigen::Matrix3f normal = powers.transpose() * powers;
  const Eigen::Vector3f parabola = normal.inverse() * (powers.transpose() * places);
  return kCostOfChoice *
         static_cast<float>(((powers * parabola - places).array().abs() > 1).count());
}

bool IsSharp(const Sections& run, float jump_m) {
  constexpr float kLeastShare = 0.4F;
  for (std::size_t i = 0; i < run.front().partial_jumps_m.size(); ++i) {
    if (MiddleOf(run, [&](const CrossSection& s) { return s.partial_jumps_m[i] / jump_m; }) <
        kLeastShare) {
      return false;
    }
  }
  return true;
}

bool SidesAreLevel(const Sections& run) {
  // With more noise than this, a short piece of wall could pass.
  constexpr float kMostNoise = 0.6F;
  const float noise =
      MiddleOf(run, &CrossSection::tilt_noise) / std::sqrt(static_cast<float>(run.size()));
  const float limit = noise < kMostNoise ? 1 + noise : 0;
  return std::ranges::all_of(
      std::array{&CrossSection::near_tilt, &CrossSection::far_tilt}, [&](const auto tilt) {
        return std::hypot(MiddleOf(run, [&](const CrossSection& s) { return (s.*tilt).x(); }),
                          MiddleOf(run, [&](const CrossSection& s) { return (s.*tilt).y(); })) <
               limit;
      });
}

// A step is several times as long as it is high, or else fills the view. A box is neither.
bool IsLong(const Sections& run, float height_m, const HeightScan& scan, const JumpRule& rule) {
  constexpr double kLeastAspect = 4;
  constexpr double kShareOfView = 0.5;
  const double view_m =
      run[run.size() / 2].lip_in_camera.z() * scan.camera.width_px / scan.camera.fx_px;
  const auto count = static_cast<double>(run.size());
  const double length_m =
      (run.back().lip_in_camera - run.front().lip_in_camera).norm() * count / (count - 1);
  const double aspect_m = kLeastAspect * std::min<double>(std::abs(height_m), rule.max_height_m);
  return length_m >= std::max(rule.min_length_m, std::min(aspect_m, kShareOfView * view_m));
}

std::optional<LevelEdge> JudgeRun(Sections run, const HeightScan& scan, const JumpField& field,
                                  const JumpRule& rule) {
  if (run.size() < kLeastSections) {
    return std::nullopt;
  }
  const float height_m = MiddleOf(run, &CrossSection::height_m);
  const float jump_m = MiddleOf(run, &CrossSection::jump_m);
  if (std::abs(height_m) < rule.min_height_m || height_m > rule.max_height_m ||
      height_m * jump_m <= 0 || !IsSharp(run, jump_m) || !SidesAreLevel(run) ||
      !IsLong(run, height_m, scan, rule)) {
    return std::nullopt;
  }
  float weight = 0;
  float sum = 0;
  for (const CrossSection& section : run) {
    weight += 1 / Square(section.jump_noise_m);
    sum += section.jump_m / Square(section.jump_noise_m);
  }
  // Short runs are many, and a spread taken from few strips has heavy tails.
  const float shortness = std::sqrt(1 + kShortRun / static_cast<float>(run.size()));
  const float noise_m =
      std::max(shortness * std::max(1 / std::sqrt(weight), SpreadBeside(run, field)),
               Disagreement(run, &CrossSection::jump_m) / std::sqrt(weight));
  // The median guards the mean against a few wild strips.
  const float size_m = std::min(std::abs(sum / weight), kMeanOverMedian * std::abs(jump_m));
  const float deviations = std::sqrt(std::max(0.0F, Square(size_m / noise_m) - CostOfWinding(run)));
  if (!(deviations >= rule.min_deviations / 2)) {
    return std::nullopt;
  }
  const float near_level_m = MiddleOf(run, &CrossSection::near_level_m);
  const float stddev_m =
      std::hypot(noise_m, Disagreement(run, &CrossSection::height_m) / std::sqrt(weight));
  return LevelEdge{.scan = &scan,
                   .sections = std::move(run),
                   .height_m = height_m,
                   .height_stddev_m = stddev_m,
                   .near_level_m = near_level_m,
                   .deviations = deviations};
}

}  // namespace

std::vector<LevelEdge> JudgeChain(const HeightScan& scan, const JumpField& field,
                                  const EdgeChain& chain, const JumpRule& rule,
                                  const cv::Mat1b& marked) {
  const Sections sections = LevelSections(scan, field, chain, rule, marked);
  std::vector<LevelEdge> edges;
  if (sections.size() < kLeastSections) {
    return edges;
  }
  for (const Sections& run : ConsistentRuns(sections)) {
    if (auto edge = JudgeRun(Trimmed(run), scan, field, rule)) {
      edges.push_back(std::move(*edge));
    }
  }
  return edges;
}

}  // namespace stepbench
