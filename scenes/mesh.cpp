#include "scenes/mesh.h"

namespace stepbench {

Mesh& Mesh::Append(const Mesh& other) {
  const auto first = static_cast<std::uint32_t>(positions.size());
  positions.insert(positions.end(), other.positions.begin(), other.positions.end());
  normals.insert(normals.end(), other.normals.begin(), other.normals.end());
  uvs.insert(uvs.end(), other.uvs.begin(), other.uvs.end());
  for (const auto& [a, b, c] : other.triangles) {
    triangles.push_back({first + a, first + b, first + c});
  }
  return *this;
}

Mesh Mesh::Transformed(const Eigen::Affine3d& transform) const {
  Mesh mesh = *this;
  for (Eigen::Vector3f& position : mesh.positions) {
    position = (transform * position.cast<double>()).cast<float>();
  }
  const Eigen::Matrix3f for_normals = transform.linear().inverse().transpose().cast<float>();
  for (Eigen::Vector3f& normal : mesh.normals) {
    normal = (for_normals * normal).normalized();
  }
  return mesh;
}

Mesh Mesh::Moved(const Eigen::Vector3d& offset) const {
  return Transformed(Eigen::Affine3d(Eigen::Translation3d(offset)));
}

Eigen::AlignedBox3d Mesh::Bounds() const {
  Eigen::AlignedBox3f bounds;
  for (const Eigen::Vector3f& position : positions) {
    bounds.extend(position);
  }
  return bounds.cast<double>();
}

std::array<Eigen::Vector3f, 2> Mesh::TextureAxes() const {
  const auto [a, b, c] = triangles.front();
  Eigen::Matrix<float, 3, 2> edges;
  edges << positions[b] - positions[a], positions[c] - positions[a];
  Eigen::Matrix2f in_texture;
  in_texture << uvs[b] - uvs[a], uvs[c] - uvs[a];
  const Eigen::Matrix<float, 3, 2> axes = edges * in_texture.inverse();
  return {axes.col(0).normalized(), axes.col(1).normalized()};
}

void Mesh::ComputeNormals() {
  normals.assign(positions.size(), Eigen::Vector3f::Zero());
  for (const auto& [a, b, c] : triangles) {
    const Eigen::Vector3f area = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
    for (const std::uint32_t corner : {a, b, c}) {
      normals[corner] += area;
    }
  }
  for (Eigen::Vector3f& normal : normals) {
    normal = normal.isZero(0) ? Eigen::Vector3f::UnitZ() : normal.stableNormalized();
  }
}

}  // namespace stepbench
