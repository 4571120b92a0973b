#pragma once

#include <functional>
#include <vector>

#include "scenes/mesh.h"

// Meshes without normals, whose texture coordinates are in metres.
namespace stepbench {

using Polyline = std::vector<Eigen::Vector3d>;

// Equal steps from `low` to `high`, none longer than `step`.
[[nodiscard]] std::vector<double> EvenLines(double low, double high, double step);

// Steps that start at `finest` at both ends and grow inwards, up to `coarsest(position)`. Light
// changes fastest in corners, and is stored at vertices.
[[nodiscard]] std::vector<double> GradedLines(double low, double high, double finest,
                                              const std::function<double(double)>& coarsest);

// The sheet `point(u, v)`, which faces along d/du x d/dv.
[[nodiscard]] Mesh Sheet(const std::vector<double>& us, const std::vector<double>& vs,
                         const std::function<Eigen::Vector3d(double u, double v)>& point);

// A vertical face, seen from the right of the line from `from` to `to`.
[[nodiscard]] Mesh WallFace(const Eigen::Vector2d& from, const Eigen::Vector2d& to, double bottom_m,
                            double top_m, double cell_m);

// A level face that looks up.
[[nodiscard]] Mesh LevelFace(const Eigen::AlignedBox2d& area, double z_m, double cell_m);

// It has no underside if it stands on z = 0.
[[nodiscard]] Mesh Box(const Eigen::Vector3d& low, const Eigen::Vector3d& high);

// An outline of (radius, z) points, from the bottom up, turned about the z axis.
[[nodiscard]] Mesh Lathe(const std::vector<Eigen::Vector2d>& outline, int sides = 16);

[[nodiscard]] Mesh Cylinder(double radius_m, double bottom_m, double top_m, int sides = 12);

[[nodiscard]] Mesh Tube(const Polyline& path, double radius_m, int sides = 8);

// An ellipsoid about the origin, which turns into a rounded box as `roundness` falls from 1 to 0.
[[nodiscard]] Mesh Blob(const Eigen::Vector3d& radii_m, double roundness = 1);

}  // namespace stepbench
