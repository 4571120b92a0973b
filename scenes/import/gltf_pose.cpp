#include "scenes/import/gltf_pose.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <assimp/scene.h>

namespace stepbench {
namespace {

// Assimp keeps each target as the whole mesh at a weight of 1.
void BakeMorphs(aiMesh& mesh) {
  for (unsigned vertex = 0; vertex < mesh.mNumVertices; ++vertex) {
    const auto blend = [&](aiVector3D* values, aiVector3D* aiAnimMesh::* of_target) {
      const aiVector3D rest = values[vertex];
      for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        if (target->*of_target != nullptr && target->mWeight != 0) {
          values[vertex] += target->mWeight * ((target->*of_target)[vertex] - rest);
        }
      }
    };
    blend(mesh.mVertices, &aiAnimMesh::mVertices);
    if (mesh.HasNormals()) {
      blend(mesh.mNormals, &aiAnimMesh::mNormals);
    }
  }
}

aiMatrix4x4 SceneFromNode(const aiNode* node) {
  return node == nullptr ? aiMatrix4x4() : SceneFromNode(node->mParent) * node->mTransformation;
}

// The joints alone place a skinned mesh, so its own node's transform is undone.
void BakeSkin(aiMesh& mesh, const aiNode& node, const aiNode& root) {
  const aiMatrix4x4 node_from_scene = SceneFromNode(&node).Inverse();
  std::vector<aiVector3D> positions(mesh.mNumVertices);
  std::vector<aiVector3D> normals(mesh.mNumVertices);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const aiMatrix4x4 posed =
        node_from_scene * SceneFromNode(root.FindNode(bone->mName)) * bone->mOffsetMatrix;
    for (const auto& [vertex, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
      positions[vertex] += weight * (posed * mesh.mVertices[vertex]);
      if (mesh.HasNormals()) {
        normals[vertex] += weight * (aiMatrix3x3(posed) * mesh.mNormals[vertex]);
      }
    }
  }
  std::ranges::copy(positions, mesh.mVertices);
  if (mesh.HasNormals()) {
    std::ranges::copy(normals, mesh.mNormals);
  }
}

void BakeSkins(const aiScene& scene, const aiNode& node, std::vector<bool>& baked) {
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    if (scene.mMeshes[index]->HasBones() && !baked[index]) {
      BakeSkin(*scene.mMeshes[index], node, *scene.mRootNode);
      baked[index] = true;
    }
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    BakeSkins(scene, *child, baked);
  }
}

// Assimp restates the transform about the middle of the image, with v up, and its own step for
// applying that is wrong for a scale or a rotation. So the file's offset is worked out again, and
// applied as glTF defines it: scale, rotate, then shift, with v down.
void BakeTextureTransform(aiMesh& mesh, const aiMaterial& material) {
  aiUVTransform transform;
  if (material.Get(AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), transform) != AI_SUCCESS) {
    return;
  }
  const float cosine = std::cos(-transform.mRotation);
  const float sine = std::sin(-transform.mRotation);
  const aiVector2D scale = transform.mScaling;
  const aiVector2D offset(
      transform.mTranslation.x - scale.x * (sine - cosine + 1) / 2,
      scale.y * (sine + cosine - 1) / 2 + 1 - scale.y - transform.mTranslation.y);
  for (aiVector3D* uvs : mesh.mTextureCoords) {
    for (aiVector3D& uv : std::span(uvs, uvs != nullptr ? mesh.mNumVertices : 0)) {
      const aiVector2D scaled(scale.x * uv.x, scale.y * (1 - uv.y));
      uv.x = offset.x + cosine * scaled.x + sine * scaled.y;
      uv.y = 1 - (offset.y - sine * scaled.x + cosine * scaled.y);
    }
  }
}

}  // namespace

void BakeGltfPose(const aiScene& scene) {
  for (aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    BakeMorphs(*mesh);
    BakeTextureTransform(*mesh, *scene.mMaterials[mesh->mMaterialIndex]);
  }
  std::vector<bool> baked(scene.mNumMeshes);
  BakeSkins(scene, *scene.mRootNode, baked);
}

}  // namespace stepbench
