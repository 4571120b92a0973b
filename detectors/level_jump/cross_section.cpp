#include "detectors/level_jump/cross_section.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>

#include "core/units.h"

namespace stepbench {
namespace {

// Steepness is the rise from cell to cell over the width of a cell: 0 on level ground, and 1 or
// more on anything upright, from any viewpoint.
constexpr float kFaceSteepness = 0.5F;

// Seen at less than this sine, the top of a step is too thin to show.
constexpr float kGrazingSine = 0.06F;

// A straight line through the ground on one side of an edge.
struct SideLine {
  float mean_m = 0;
  float level_m = 0;  // Carried on to the link.
  float slope_m = 0;  // For each cell away from the link.
  float along_m = 0;
  float depth_m = 0;
};

// Where the face of an edge ends, in cells from the link.
struct FaceEnd {
  int cells = 0;
  bool open = false;  // No ground shows beyond: a top is edge-on, or a floor out of range.
};

// Measures one link. Offsets are in cells from it, and positive away from the camera.
class SectionGauge {
 public:
  SectionGauge(const HeightScan& scan, const JumpField& field, const JumpRule& rule,
               const EdgeLink& link, int index, ChainProfile& profile)
      : scan_(&scan), field_(&field), rule_(&rule), link_(link), index_(index), profile_(&profile) {
    const Eigen::Vector3d ray = scan.Ray(link.PointAt(0));
    const auto sine = static_cast<float>(ray.normalized().dot(scan.down_in_camera));
    // The camera's side is the one that holds the point under it.
    const Eigen::Vector3d normal = ray.cross(scan.Ray(link.PointAt(0, 1)));
    const double onwards = normal.dot(scan.Ray(link.PointAt(1)));
    towards_far_ = onwards * normal.dot(scan.down_in_camera) > 0 ? -1 : 1;
    level_slope_ = static_cast<float>(std::tan(Radians(rule.max_slope_deg)));
    level_steepness_ =
        std::min(kFaceSteepness, level_slope_ / (level_slope_ + std::max(sine, 0.0F)));
    falling_steepness_ = level_slope_ / std::max(sine, level_slope_ / 2);
  }

  std::optional<CrossSection> Measure() {
    const int before = FirstSeen(-1, 1);
    const int after = FirstSeen(1, 1);
    depth_m_ = std::fmin(At(-before).depth_m, At(after).depth_m);
    if (std::isnan(depth_m_)) {
      return std::nullopt;
    }
    const int gap = field_->scale.gap;
    const float rise_m = At(FirstSeen(1, gap)).height_m - At(-FirstSeen(-1, gap)).height_m;
    const float sign = rise_m < 0 ? -1 : 1;
    const auto near = FollowFace(-1, sign);
    const auto far = near ? FollowFace(1, sign) : std::nullopt;
    if (!near || !far || !IsFace(*near, *far)) {
      return std::nullopt;
    }
    std::optional<CrossSection> section = CompareSides(*near, *far);
    if (!section || WallStandsBy(-1, near->cells, *section) ||
        (!far->open && WallStandsBy(1, far->cells, *section))) {
      return std::nullopt;
    }
    Locate(near->cells, far->cells, *section);
    return section->lip_in_camera.allFinite() ? section : std::nullopt;
  }

 private:
  LinkMeans At(int offset) { return profile_->At(index_, towards_far_ * offset); }
  [[nodiscard]] float CellM(float depth_m) const { return depth_m / scan_->FocalCells(); }

  // The first distance from `cells` on that is no hole, or the last one tried.
  int FirstSeen(int side, int cells) {
    const int last = cells + kWidestHole;
    while (cells < last && std::isnan(At(side * cells).height_m)) {
      ++cells;
    }
    return cells;
  }

  // Walks away from the link while the ground keeps rising (`sign` 1) or falling like a face.
  std::optional<FaceEnd> FollowFace(int side, float sign) {
    constexpr float kWantedNoise = 0.1F;
    constexpr float kMostReach = 5;
    constexpr float kBehind = 1.15F;
    const float noise = field_->slope_noise_m.At(depth_m_) / CellM(depth_m_);
    const int reach = static_cast<int>(std::min(kMostReach, Square(noise / kWantedNoise) / 2));
    const float least_steepness = std::min(kFaceSteepness, level_steepness_ + noise / 2);
    const float start_m = At(side * FirstSeen(side, 0)).height_m;
    for (int cells = FirstSeen(side, field_->scale.gap - 1);;) {
      const LinkMeans here = At(side * cells);
      if (!(std::abs(here.height_m - start_m) < rule_->max_height_m) && sign > 0) {
        return std::nullopt;
      }
      const int next = FirstSeen(side, cells + 1);
      const LinkMeans beyond = At(side * next);
      const bool open = side > 0 && sign > 0 &&
                        scan_->camera_height_m - here.height_m < kGrazingSine * here.depth_m &&
                        InView(cells + 2);
      if (open && !(beyond.depth_m < kBehind * here.depth_m)) {
        return FaceEnd{cells, true};
      }
      if (side > 0 && sign < 0 && std::isnan(beyond.depth_m) && InView(next)) {
        return FaceEnd{cells, true};
      }
      const int direction = side * towards_far_;
      const float rise_m = profile_->PooledRiseM(index_, direction * cells, direction, reach);
      const bool steep = sign * static_cast<float>(side) * rise_m / 2 >
                         least_steepness * CellM(std::min(here.depth_m, 2 * depth_m_));
      // The rest of a fall may hide in a shadow.
      const bool shadow = std::isnan(rise_m) && !std::isnan(beyond.height_m);
      if (!steep && !shadow) {
        return FaceEnd{cells, open};
      }
      cells = next;
    }
  }

  // Seen at a graze, a ramp that falls away is as steep in the image as a face, but it is wider
  // than any blur. A face with no ground beyond must be tall enough to show that it is one.
  bool IsFace(FaceEnd near, FaceEnd far) {
    constexpr int kWidestBlur = 6;
    constexpr int kLeastOpen = 4;
    int seen = 0;
    for (int offset = -near.cells; offset < far.cells; ++offset) {
      seen += std::isnan(At(offset).height_m) ? 0 : 1;
    }
    const float fall_m = At(-near.cells).height_m - At(far.cells).height_m;
    const float run_m = At(far.cells).depth_m - At(-near.cells).depth_m;
    const bool ramp = seen > kWidestBlur && fall_m > 0 && fall_m < level_slope_ * run_m;
    if (!far.open) {
      return !ramp;
    }
    return fall_m > 0 ? !ramp && fall_m > kLeastOpen * CellM(depth_m_) : seen >= kLeastOpen;
  }

  [[nodiscard]] bool InView(int offset) const {
    const int place = link_.place + towards_far_ * offset;
    return place >= 0 && place < scan_->height_m.cols;
  }

  // NaN if the side has a hole.
  SideLine FitSide(int side, JumpScale scale) {
    SideLine line;
    const float share = 1 / static_cast<float>(scale.length);
    for (int i = 0; i < scale.length; ++i) {
      const LinkMeans point = At(side * (scale.gap + i));
      line.mean_m += share * point.height_m;
      line.level_m += scale.LevelWeight(i) * point.height_m;
      line.slope_m += scale.SlopeWeight(i) * point.height_m;
      line.along_m += share * point.along_m;
      line.depth_m += share * point.depth_m;
    }
    return line;
  }

  [[nodiscard]] Eigen::Vector2f Tilt(int side, const SideLine& line) const {
    const bool falls = static_cast<float>(side) * line.slope_m < 0;
    return Eigen::Vector2f(line.slope_m / (falls ? falling_steepness_ : level_steepness_),
                           line.along_m / level_steepness_) /
           CellM(line.depth_m);
  }

  void MeasureAcrossGap(const SideLine& near, const SideLine& far, CrossSection& section) {
    constexpr int kBlurCells = 3;
    constexpr float kQuietTiltNoise = 0.2F;
    section.jump_m = far.level_m - near.level_m;
    // Blur takes a share of the jump, which matters only where noise takes less.
    const int gap = section.tilt_noise < kQuietTiltNoise ? kBlurCells : kBlurCells - 1;
    const JumpScale clear{std::max(field_->scale.gap, gap), field_->scale.length};
    const float clear_m = FitSide(1, clear).level_m - FitSide(-1, clear).level_m;
    section.height_m = std::isnan(clear_m) ? section.jump_m : clear_m;
  }

  // Slopes carried across a wide face add more error than they take away, so the sides' means are
  // compared, unless the jump is so low that a slope or a swell of noise could pass for it.
  void MeasureAcrossFace(const SideLine& near, const SideLine& far, int cells,
                         CrossSection& section) const {
    constexpr int kWidestCarried = 10;
    const float means_m = far.mean_m - near.mean_m;
    const float means_noise_m = std::max(section.jump_noise_m, field_->level_noise_m.At(depth_m_));
    // Smooth noise bends, so a line carried twice as far errs four times as much.
    const float widening = static_cast<float>(cells) / static_cast<float>(2 * field_->scale.gap);
    const bool carry =
        cells <= kWidestCarried && std::abs(means_m) < std::max(4 * means_noise_m, CellM(depth_m_));
    section.jump_m = carry ? far.level_m - near.level_m : means_m;
    section.jump_noise_m =
        carry ? std::min(Square(widening) * section.jump_noise_m, means_noise_m) : means_noise_m;
    section.height_m = section.jump_m;
  }

  std::optional<CrossSection> CompareSides(FaceEnd near_end, FaceEnd far_end) {
    constexpr float kOverhang = 1.5F;

    const JumpScale scale = field_->scale;
    const int near_gap = std::max(scale.gap, near_end.cells + 1);
    const int far_gap = std::max(scale.gap, far_end.cells + 1);
    const SideLine near = FitSide(-1, {near_gap, scale.length});
    SideLine far = far_end.open
                       ? SideLine{.mean_m = At(far_end.cells).height_m, .depth_m = near.depth_m}
                       : FitSide(1, {far_gap, scale.length});
    if (!far_end.open && far.mean_m < near.mean_m && far.depth_m > kOverhang * near.depth_m) {
      // Whatever shows far behind and below a lip proves a drop, be it a wall.
      far = {
          .mean_m = At(far_gap).height_m, .level_m = At(far_gap).height_m, .depth_m = far.depth_m};
    }
    CrossSection section{
        .link = link_,
        .towards_far = towards_far_,
        .jump_noise_m = field_->jump_noise_m.At(depth_m_),
        .near_level_m = near.mean_m,
        .near_tilt = Tilt(-1, near),
        .far_tilt = Tilt(1, far),
        .tilt_noise = field_->slope_noise_m.At(depth_m_) / (level_steepness_ * CellM(depth_m_))};
    if (far_end.open || near_gap + far_gap > 2 * scale.gap + 1) {
      MeasureAcrossFace(near, far, far_end.open ? kWidestHole : near_gap + far_gap, section);
    } else {
      MeasureAcrossGap(near, far, section);
    }
    for (int cell = 0; cell < 2; ++cell) {
      const float far_m = far_end.open ? far.mean_m : At(far_gap + cell).height_m;
      const float rise_m = far_m - At(-near_gap - cell).height_m;
      const auto span = static_cast<float>(near_gap + far_gap + 2 * cell);
      section.partial_jumps_m[cell] = rise_m + span * near.slope_m;
      section.partial_jumps_m[2 + cell] = rise_m - span * far.slope_m;
    }
    return std::isnan(section.jump_m) ? std::nullopt : std::optional(section);
  }

  // Sensors ring and round off at the foot of a wall, so a jump there that the wall dwarfs is none.
  bool WallStandsBy(int side, int cells, const CrossSection& section) {
    constexpr int kClearCells = 12;
    constexpr float kDwarfs = 3;
    const LinkMeans foot = At(side * (cells + 2));
    const LinkMeans wall = At(side * (cells + kClearCells));
    const float rise_m = wall.height_m - foot.height_m;
    return rise_m > kDwarfs * std::max(std::abs(section.jump_m), CellM(depth_m_)) &&
           rise_m > kFaceSteepness * std::abs(wall.depth_m - foot.depth_m);
  }

  // The last offset, walking from `from` to `to`, at which the height is still within `slack_m`.
  int LastOnLevel(int from, int to, float slack_m) {
    const int direction = to > from ? 1 : -1;
    const float level_m = At(from).height_m;
    while (from != to && std::abs(At(from + direction).height_m - level_m) < slack_m) {
      from += direction;
    }
    return from;
  }

  void Locate(int near_cells, int far_cells, CrossSection& section) {
    // One strip cannot place a jump of fewer deviations better than the whole chain does.
    constexpr float kClearDeviations = 5;
    constexpr double kLeastShare = 0.5;
    const float size_m = std::abs(section.height_m);
    const bool up = section.height_m > 0;
    int near = 0;
    int far = 0;
    if (size_m > kClearDeviations * section.jump_noise_m || size_m > 4 * CellM(depth_m_)) {
      const float slack_m = std::min(size_m / 3, (up ? 1.5F : 4.0F) * CellM(depth_m_));
      near = LastOnLevel(-near_cells - 1, far_cells, slack_m);
      far = up ? LastOnLevel(far_cells, near, slack_m) : near;
    }
    section.foot = static_cast<float>(towards_far_ * near);
    section.lip = static_cast<float>(towards_far_ * far);
    // The cell at the lip of a drop may mix both levels, so its ray is cut at the near one.
    const LinkMeans lip = At(far);
    const double above_m = scan_->camera_height_m;
    const double share =
        up ? 1 : (above_m - At(-near_cells - 1).height_m) / (above_m - lip.height_m);
    section.lip_in_camera =
        std::clamp(share, kLeastShare, 1.0) * lip.depth_m * scan_->Ray(link_.PointAt(section.lip));
  }

  const HeightScan* scan_;
  const JumpField* field_;
  const JumpRule* rule_;
  EdgeLink link_;
  int index_;
  ChainProfile* profile_;
  float level_slope_ = 0;
  int towards_far_ = 1;
  float level_steepness_ = 0;    // What the steepest level ground has, as seen from here.
  float falling_steepness_ = 0;  // More, for ground that falls away from the camera.
  float depth_m_ = 0;
};

}  // namespace

std::optional<CrossSection> MeasureSection(const HeightScan& scan, const JumpField& field,
                                           const JumpRule& rule, const EdgeLink& link, int index,
                                           ChainProfile& profile) {
  return SectionGauge(scan, field, rule, link, index, profile).Measure();
}

}  // namespace stepbench
