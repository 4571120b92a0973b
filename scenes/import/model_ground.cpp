#include "scenes/import/model_ground.h"

#include <cmath>
#include <ranges>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"
#include "core/units.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using Triangle = Eigen::Matrix3d;  // A corner to a column.

constexpr double kHeadroomM = 0.5;

Triangle TriangleOf(const Mesh& mesh, const std::array<std::uint32_t, 3>& corners) {
  Eigen::Matrix3f triangle;
  triangle << mesh.positions[corners[0]], mesh.positions[corners[1]], mesh.positions[corners[2]];
  return triangle.cast<double>();
}

Vector3d AreaOf(const Triangle& t) { return (t.col(1) - t.col(0)).cross(t.col(2) - t.col(0)); }

// Either side may be up, because files wind their triangles carelessly.
bool IsWalkable(const Triangle& triangle) {
  const Vector3d area = AreaOf(triangle);
  return std::abs(area.z()) > std::cos(Radians(10)) * area.norm();
}

// Of the walkable surfaces at `near`'s x and y that have headroom, the one nearest to its z.
std::optional<double> GroundHeight(const Model& model, const Vector3d& near) {
  std::map<double, bool> walkable_at;
  for (const Model::Part& part : model.parts) {
    for (const auto& corners : part.mesh->triangles) {
      const Triangle triangle = TriangleOf(*part.mesh, corners);
      Triangle flat = triangle.colwise() - near;
      flat.row(2).setOnes();
      const Vector3d areas = flat.row(0).cross(flat.row(1));
      const Vector3d barycentric = areas / areas.sum();
      if ((barycentric.array() >= -1e-9).all() && barycentric.allFinite()) {
        walkable_at[triangle.row(2).dot(barycentric)] |= IsWalkable(triangle);
      }
    }
  }
  std::optional<double> best;
  for (const auto& [z, walkable] : walkable_at) {
    const auto above = walkable_at.upper_bound(z);
    if (walkable && (above == walkable_at.end() || above->first > z + kHeadroomM) &&
        (!best || std::abs(z - near.z()) < std::abs(*best - near.z()))) {
      best = z;
    }
  }
  return best;
}

// The slope over a short way ahead and to the left. It is 0 where that ground is absent.
Terrain GroundPlane(const Model& model, const Eigen::Isometry3d& model_from_world) {
  constexpr double kBaseM = 0.1;
  Terrain terrain;
  for (int axis = 0; axis < 2; ++axis) {
    const Vector3d p = model_from_world * (kBaseM * Vector3d::Unit(axis));
    terrain.slope[axis] = (GroundHeight(model, p).value_or(p.z()) - p.z()) / kBaseM;
  }
  return terrain;
}

// Moving the vertices, and not just the instance, keeps floats precise where the camera is.
void AddGroundAndBackdrop(const Model::Part& part, ModelWorld& world) {
  constexpr double kHighestGroundM = 0.25;  // Pavements are ground; tables and roofs are not.
  const Mesh whole = part.mesh->Transformed(world.model_from_world.inverse());
  std::map<Label, decltype(Mesh::triangles)> triangles;
  for (const auto& corners : whole.triangles) {
    const Triangle triangle = TriangleOf(whole, corners);
    const Vector3d centre = triangle.rowwise().mean();
    const bool low = centre.z() < world.terrain.Height(centre.head<2>()) + kHighestGroundM;
    triangles[low && IsWalkable(triangle) ? kGround : kBackdrop].push_back(corners);
  }
  for (auto& [label, some] : triangles) {
    Mesh mesh{whole.positions, whole.normals, whole.uvs, std::move(some)};
    if (label == kGround) {
      for (Eigen::Vector3f& normal : mesh.normals) {
        normal *= std::copysign(1.0F, normal.z());
      }
    }
    world.objects.push_back({.mesh = std::make_shared<const Mesh>(std::move(mesh)),
                             .material = part.material,
                             .label = label,
                             .world_from_mesh = Eigen::Affine3d::Identity()});
  }
}

std::shared_ptr<const ModelWorld> MakeModelWorld(const Model& model, const ModelStart& start) {
  const Vector3d near(start.position_m.data());
  const std::optional<double> ground_m = GroundHeight(model, near);
  if (!ground_m) {
    return nullptr;
  }
  ModelWorld world{.model_from_world =
                       Eigen::Translation3d(near.x(), near.y(), *ground_m) *
                       Eigen::AngleAxisd(Radians(start.heading_deg), Vector3d::UnitZ())};
  world.terrain = GroundPlane(model, world.model_from_world);
  for (const Model::Part& part : model.parts) {
    AddGroundAndBackdrop(part, world);
  }
  return std::make_shared<const ModelWorld>(std::move(world));
}

// The part of a convex polygon that is in a box (Sutherland and Hodgman).
Polyline ClipToBox(Polyline polygon, const Eigen::AlignedBox3d& box) {
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    const auto inside = [&](const Vector3d& p) {
      return side % 2 == 0 ? p[axis] - box.min()[axis] : box.max()[axis] - p[axis];
    };
    Polyline kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vector3d& a = polygon[i];
      const Vector3d& b = polygon[(i + 1) % polygon.size()];
      if (inside(a) >= 0) {
        kept.push_back(a);
      }
      if ((inside(a) >= 0) != (inside(b) >= 0)) {
        kept.emplace_back(a + inside(a) / (inside(a) - inside(b)) * (b - a));
      }
    }
    polygon = std::move(kept);
  }
  return polygon;
}

// What lies between two heights, as seen from above.
class PlanView {
 public:
  PlanView(const Eigen::AlignedBox3d& box, double low_m, double high_m)
      : box_(box), cell_m_(std::max(0.01, box_.sizes().head<2>().maxCoeff() / 1000)) {
    box_.min().z() = low_m;
    box_.max().z() = high_m;
    cells = cv::Mat1b::zeros(cv::Size(CellOf(box_.max()) + cv::Point(1, 1)));
  }

  void Draw(const Polyline& polygon) {
    std::vector<cv::Point> corners;
    for (const Vector3d& p : ClipToBox(polygon, box_)) {
      corners.push_back(CellOf(p));
    }
    if (!corners.empty()) {
      cv::convexHull(std::vector(corners), corners);
      cv::fillConvexPoly(cells, corners, 255);
    }
  }

  void Draw(const Triangle& t) {
    if (box_.intersects({t.rowwise().minCoeff(), t.rowwise().maxCoeff()})) {
      Draw(Polyline{t.col(0), t.col(1), t.col(2)});
    }
  }

  [[nodiscard]] Vector2d PlaceOf(cv::Point cell) const {
    return box_.min().head<2>() + cell_m_ * Vector2d(cell.x, cell.y);
  }

  cv::Mat1b cells;

 private:
  [[nodiscard]] cv::Point CellOf(const Vector3d& p) const {
    const Vector3d cell = (p - box_.min()) / cell_m_;
    return {cvRound(cell.x()), cvRound(cell.y())};
  }

  Eigen::AlignedBox3d box_;
  double cell_m_;
};

}  // namespace

std::shared_ptr<const ModelWorld> EnterModel(const std::shared_ptr<const Model>& model,
                                             const ModelStart& start) {
  static Cache<std::pair<std::shared_ptr<const Model>, ModelStart>,
               std::shared_ptr<const ModelWorld>>
      cache(/*capacity=*/256);
  return *cache.Get({model, start}, [&] { return MakeModelWorld(*model, start); });
}

std::optional<Vector2d> FindUnevenGround(const ModelWorld& world,
                                         const std::vector<Polyline>& areas, double tolerance_m) {
  Eigen::AlignedBox3d box;
  for (const Vector3d& corner : std::views::join(areas)) {
    box.extend(corner);
  }
  PlanView wanted(box, box.min().z(), box.max().z());
  for (const Polyline& area : areas) {
    wanted.Draw(area);
  }
  PlanView level(box, -tolerance_m, tolerance_m);
  PlanView blocked(box, tolerance_m, kHeadroomM);
  for (const Object& object : world.objects) {
    for (const auto& corners : object.mesh->triangles) {
      Triangle above_plane = TriangleOf(*object.mesh, corners);
      above_plane.row(2) -= world.terrain.slope.transpose() * above_plane.topRows<2>();
      level.Draw(above_plane);
      blocked.Draw(above_plane);
    }
  }
  // Rounding to cells leaves specks between triangles.
  cv::morphologyEx(level.cells, level.cells, cv::MORPH_CLOSE, cv::Mat());
  std::vector<cv::Point> faults;
  cv::findNonZero(wanted.cells & (blocked.cells | ~level.cells), faults);
  if (faults.empty()) {
    return std::nullopt;
  }
  return wanted.PlaceOf(
      std::ranges::min(faults, {}, [&](cv::Point cell) { return wanted.PlaceOf(cell).norm(); }));
}

}  // namespace stepbench
