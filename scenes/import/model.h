#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/config/options.h"
#include "scenes/material.h"
#include "scenes/mesh.h"

namespace stepbench {

// A user's mesh file, and how to read it.
struct ModelOptions {
  std::filesystem::path file;
  double scale = 0;         // Metres to one of the file's units. 0 leaves it to the file.
  std::string up = "file";  // Or an axis, such as "y" or "-z".
  bool textures = true;

  void Declare(Options options);
  auto operator<=>(const ModelOptions&) const = default;
};

// What a mesh file holds, in metres and with z up.
struct Model {
  struct Part {
    std::shared_ptr<const Mesh> mesh;
    Material material;
  };

  std::vector<Part> parts;  // One for each different material.
  Eigen::AlignedBox3d bounds;
};

// Each is read once. Throws InputError if the file is empty or damaged, or lacks a texture.
[[nodiscard]] std::shared_ptr<const Model> LoadModel(const ModelOptions& options);

// "3 x 2 x 0.1 m"
[[nodiscard]] std::string SizeText(const Eigen::Vector3d& size_m);

}  // namespace stepbench
