#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <Eigen/Geometry>

namespace stepbench {

// Triangles that run anticlockwise as seen from outside.
struct Mesh {
  std::vector<Eigen::Vector3f> positions;
  std::vector<Eigen::Vector3f> normals;
  std::vector<Eigen::Vector2f> uvs;  // (0, 0) is a texture's top left corner; it repeats.
  std::vector<std::array<std::uint32_t, 3>> triangles;

  Mesh& Append(const Mesh& other);
  [[nodiscard]] Mesh Transformed(const Eigen::Affine3d& transform) const;
  [[nodiscard]] Mesh Moved(const Eigen::Vector3d& offset) const;
  [[nodiscard]] Eigen::AlignedBox3d Bounds() const;

  // The directions in which u and v grow on the first triangle.
  [[nodiscard]] std::array<Eigen::Vector3f, 2> TextureAxes() const;

  // Smooths across shared vertices, so a crease needs separate vertices on its two sides.
  void ComputeNormals();
};

}  // namespace stepbench
