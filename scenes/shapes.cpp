#include "scenes/shapes.h"

#include <algorithm>
#include <cmath>

#include "core/units.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

std::vector<double> Indices(std::size_t count) {
  return EvenLines(0, static_cast<double>(count - 1), 1);
}

void ScaleUvs(Mesh& mesh, double u_m, double v_m) {
  for (Eigen::Vector2f& uv : mesh.uvs) {
    uv.array() *= Eigen::Array2d(u_m, v_m).cast<float>();
  }
}

}  // namespace

std::vector<double> EvenLines(double low, double high, double step) {
  const int steps = std::max(1, static_cast<int>(std::ceil((high - low) / step - 1e-9)));
  std::vector<double> lines(steps + 1, high);
  for (int i = 0; i < steps; ++i) {
    lines[i] = low + (high - low) * i / steps;
  }
  return lines;
}

std::vector<double> GradedLines(double low, double high, double finest,
                                const std::function<double(double)>& coarsest) {
  std::vector<double> lines = {low};
  while (lines.back() < high) {
    const double at = lines.back();
    const double step =
        std::min({finest + 1.5 * (at - low), finest + 0.6 * (high - at), coarsest(at)});
    lines.push_back(at + 1.3 * step < high ? at + step : high);
  }
  return lines;
}

Mesh Sheet(const std::vector<double>& us, const std::vector<double>& vs,
           const std::function<Vector3d(double u, double v)>& point) {
  Mesh mesh;
  for (const double v : vs) {
    for (const double u : us) {
      mesh.positions.emplace_back(point(u, v).cast<float>());
      mesh.uvs.emplace_back(static_cast<float>(u), static_cast<float>(-v));
    }
  }
  const auto stride = static_cast<std::uint32_t>(us.size());
  for (std::uint32_t row = 0; row + 1 < vs.size(); ++row) {
    for (std::uint32_t at = row * stride; at + 1 < (row + 1) * stride; ++at) {
      mesh.triangles.push_back({at, at + 1, at + stride + 1});
      mesh.triangles.push_back({at, at + stride + 1, at + stride});
    }
  }
  return mesh;
}

Mesh WallFace(const Vector2d& from, const Vector2d& to, double bottom_m, double top_m,
              double cell_m) {
  const double length_m = (to - from).norm();
  const auto cell = [&](double) { return cell_m; };
  return Sheet(GradedLines(0, length_m, cell_m / 3, cell),
               GradedLines(bottom_m, top_m, cell_m / 3, cell), [&](double along, double z) {
                 const Vector2d p = along == length_m ? to : from + (to - from) * along / length_m;
                 return Vector3d(p.x(), p.y(), z);
               });
}

Mesh LevelFace(const Eigen::AlignedBox2d& area, double z_m, double cell_m) {
  return Sheet(EvenLines(area.min().x(), area.max().x(), cell_m),
               EvenLines(area.min().y(), area.max().y(), cell_m),
               [&](double x, double y) { return Vector3d(x, y, z_m); });
}

Mesh Box(const Vector3d& low, const Vector3d& high) {
  const double cell_m = std::max(0.6, (high - low).maxCoeff() / 3);
  const std::array<Vector2d, 4> corners = {low.head<2>(), Vector2d(high.x(), low.y()),
                                           high.head<2>(), Vector2d(low.x(), high.y())};
  Mesh mesh = LevelFace({corners[0], corners[2]}, high.z(), cell_m);
  for (int side = 0; side < 4; ++side) {
    mesh.Append(WallFace(corners[side], corners[(side + 1) % 4], low.z(), high.z(), cell_m));
  }
  if (low.z() > 0) {
    mesh.Append(Sheet({low.y(), high.y()}, {low.x(), high.x()},
                      [&](double y, double x) { return Vector3d(x, y, low.z()); }));
  }
  return mesh;
}

Mesh Lathe(const std::vector<Vector2d>& outline, int sides) {
  Mesh mesh = Sheet(Indices(sides + 1), Indices(outline.size()), [&](double side, double ring) {
    const Vector2d& p = outline[std::lround(ring)];
    const double angle = 2 * kPi * std::fmod(side, sides) / sides;
    return Vector3d(p.x() * std::cos(angle), p.x() * std::sin(angle), p.y());
  });
  double radius_m = 0;
  double length_m = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    radius_m = std::max(radius_m, outline[i].x());
    length_m += i > 0 ? (outline[i] - outline[i - 1]).norm() : 0;
  }
  ScaleUvs(mesh, 2 * kPi * radius_m / sides, length_m / static_cast<double>(outline.size() - 1));
  return mesh;
}

Mesh Cylinder(double radius_m, double bottom_m, double top_m, int sides) {
  return Lathe({{radius_m, bottom_m}, {radius_m, (bottom_m + top_m) / 2}, {radius_m, top_m}}, sides)
      .Append(Lathe({{radius_m, top_m}, {0, top_m}}, sides));
}

Mesh Tube(const Polyline& path, double radius_m, int sides) {
  // Each ring's frame is the last one turned as little as possible, so the tube never twists.
  std::vector<Eigen::Quaterniond> frames;
  Eigen::Quaterniond frame = Eigen::Quaterniond::Identity();
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vector3d along = path[std::min(i + 1, path.size() - 1)] - path[i > 0 ? i - 1 : 0];
    const Vector3d axis = frame * Vector3d::UnitZ();
    const Vector3d half_way = (axis + along.normalized()).normalized();
    const Vector3d turn = half_way.isZero() ? frame * Vector3d::UnitX() : axis.cross(half_way);
    frame = Eigen::Quaterniond(axis.dot(half_way), turn.x(), turn.y(), turn.z()) * frame;
    frame.normalize();
    frames.push_back(frame);
  }
  Mesh mesh = Sheet(Indices(sides + 1), Indices(path.size()), [&](double side, double ring) {
    const double angle = 2 * kPi * std::fmod(side, sides) / sides;
    const Vector3d spoke(radius_m * std::cos(angle), radius_m * std::sin(angle), 0);
    return Vector3d(path[std::lround(ring)] + frames[std::lround(ring)] * spoke);
  });
  ScaleUvs(mesh, 2 * kPi * radius_m / sides, (path[1] - path[0]).norm());
  return mesh;
}

Mesh Blob(const Vector3d& radii_m, double roundness) {
  const auto bulge = [&](double x) { return std::copysign(std::pow(std::abs(x), roundness), x); };
  Mesh mesh = Sheet(EvenLines(0, 2 * kPi, kPi / 8), EvenLines(-kPi / 2, kPi / 2, kPi / 8),
                    [&](double a, double b) {
                      const double ring = bulge(std::cos(b));
                      const Vector3d p(ring * bulge(std::cos(a)), ring * bulge(std::sin(a)),
                                       bulge(std::sin(b)));
                      return Vector3d(p.cwiseProduct(radii_m));
                    });
  ScaleUvs(mesh, radii_m.head<2>().mean(), radii_m.z());
  return mesh;
}

}  // namespace stepbench
