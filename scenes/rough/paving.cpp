#include "scenes/rough/paving.h"

#include <cmath>

#include "scenes/rough/relief.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// How far a point of the site lies beyond the ground that is seen closely.
double BeyondReachM(const Site& site, const Vector2d& p) {
  const Vector2d camera = site.camera();
  const double along = std::clamp(p.dot(camera) / camera.squaredNorm(), 0.0, 1.0);
  return (p - along * camera).norm() - std::min(2 + 1.5 * camera.norm(), 7.0);
}

// Lays whole squares of a relief, and halves each until it lies within the plot, clear of its
// clearings, and as close to the ground as a flat piece can.
class Paver {
 public:
  Paver(const Site& site, const Plot& plot, const Relief& relief)
      : site_(site), plot_(plot), relief_(relief) {
    // Cells are stretched a little to fit, and counted from the end that is nearer to the hazard.
    const Eigen::Array2d counts =
        (plot.area.sizes() * Relief::kCells / relief.side_m()).array().round().max(1);
    pitch_m_ = plot.area.sizes().array() / counts;
    const bool before = plot.area.center().x() < 0;
    cells_ = {before ? -cvRound(counts.x()) : 0, 0, cvRound(counts.x()), cvRound(counts.y())};
  }

  [[nodiscard]] Object Lay() {
    constexpr int kSide = Relief::kCells;
    for (int x = cvFloor(1.0 * cells_.x / kSide) * kSide; x < cells_.br().x; x += kSide) {
      for (int y = 0; y < cells_.height; y += kSide) {
        const cv::Rect square(x, y, kSide, kSide);
        if (BeyondReachM(site_, AreaOf(square).center()) < 1 + relief_.side_m()) {
          LayPart(square);
        }
      }
    }
    carrier_.ComputeNormals();
    return {.mesh = std::make_shared<const Mesh>(std::move(carrier_)), .patches = patches_};
  }

 private:
  [[nodiscard]] Eigen::AlignedBox2d AreaOf(const cv::Rect& part) const {
    const auto at = [&](cv::Point cell) -> Vector2d {
      return plot_.area.min().array() + pitch_m_ * Eigen::Array2d(cell.x - cells_.x, cell.y);
    };
    return {at(part.tl()), at(part.br())};
  }

  [[nodiscard]] Vector3d InWorld(const Eigen::AlignedBox2d& area, double across,
                                 double along) const {
    const Vector2d p = area.min() + area.sizes().cwiseProduct(Vector2d(across, along));
    return site_.ToWorld(plot_.point(p.x(), p.y()));
  }

  [[nodiscard]] Eigen::Affine3d WorldFromUnitSquare(const Eigen::AlignedBox2d& area) const {
    Eigen::Affine3d placed = Eigen::Affine3d::Identity();
    placed.linear().col(0) = InWorld(area, 1, 0.5) - InWorld(area, 0, 0.5);
    placed.linear().col(1) = InWorld(area, 0.5, 1) - InWorld(area, 0.5, 0);
    placed.translation() = InWorld(area, 0, 0.5) - placed.linear().col(1) / 2;
    return placed;
  }

  [[nodiscard]] bool LiesWell(const Eigen::AlignedBox2d& area) const {
    const Eigen::Array3d tolerances_m(0.01, 0.01, 0.001);
    const Eigen::Affine3d placed = WorldFromUnitSquare(area);
    return std::ranges::all_of(
        std::array<Vector3d, 5>{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0.5, 0.5, 0}}},
        [&](const Vector3d& p) {
          return ((placed * p - InWorld(area, p.x(), p.y())).array().abs() < tolerances_m).all();
        });
  }

  void LayPart(const cv::Rect& part) {
    const cv::Rect within = part & cells_;
    const Eigen::AlignedBox2d area = AreaOf(part);
    const Eigen::AlignedBox2d centres(area.min() + pitch_m_.matrix() / 2.001,
                                      area.max() - pitch_m_.matrix() / 2.001);
    const auto covers = [&](const auto& clearing) { return clearing.contains(centres); };
    const auto meets = [&](const auto& clearing) { return clearing.intersects(centres); };
    if (within.empty() || std::ranges::any_of(plot_.clearings, covers)) {
      return;
    }
    if (part.area() == 1 ||
        (within == part && std::ranges::none_of(plot_.clearings, meets) && LiesWell(area))) {
      Place(part, WorldFromUnitSquare(area));
      return;
    }
    const bool across = within == part ? part.width >= part.height : within.width < part.width;
    const cv::Point half(across ? part.width / 2 : 0, across ? 0 : part.height / 2);
    LayPart(part - cv::Size(half));
    LayPart(part - cv::Size(half) + half);
  }

  void Place(cv::Rect part, const Eigen::Affine3d& placed) {
    part.x &= Relief::kCells - 1;
    part.y &= Relief::kCells - 1;
    patches_.push_back({relief_.Patch(part), placed});
    Mesh quad =
        Sheet({0, 1}, {0, 1}, [&](double x, double y) { return placed * Vector3d(x, y, 0); });
    for (Eigen::Vector2f& uv : quad.uvs) {
      uv = Eigen::Vector2f(part.x + uv.x() * part.width, uv.y() * part.height - part.y) /
           Relief::kCells;
    }
    carrier_.Append(quad);
  }

  const Site& site_;
  const Plot& plot_;
  const Relief& relief_;
  Eigen::Array2d pitch_m_;
  cv::Rect cells_;
  Mesh carrier_;
  std::vector<ReliefPatch> patches_;
};

// The flat floor, which dips under the relief. Its ends stay at the mean level, to meet a riser.
Mesh Bed(const Site& site, const Plot& plot, const Relief& relief) {
  const Vector2d low = plot.area.min();
  const Vector2d high = plot.area.max();
  const double rim_m = std::min(0.002, plot.area.sizes().minCoeff() / 8);
  const auto lines = [&](int axis) {
    std::vector<double> at = GradedLines(low[axis] + rim_m, high[axis] - rim_m, 0.5,
                                         [](double m) { return 0.4 + 0.08 * std::abs(m); });
    at.insert(at.begin(), low[axis]);
    at.push_back(high[axis]);
    return at;
  };
  return Sheet(lines(0), lines(1), [&](double x, double y) {
    const bool dips = x > low.x() && x < high.x() && y > low.y() && y < high.y() &&
                      BeyondReachM(site, {x, y}) < 0;
    return Vector3d(plot.point(x, y) + Vector3d(0, 0, dips ? relief.low_m() - 0.003 : 0));
  });
}

}  // namespace

void Pave(Site& site, const Plot& plot, const Material& material, Label label) {
  site.Add(Bed(site, plot, *material.relief), material, label);
  Object paving = Paver(site, plot, *material.relief).Lay();
  if (!paving.patches.empty()) {
    paving.material = material;
    paving.label = label;
    site.Add(std::move(paving));
  }
}

}  // namespace stepbench
