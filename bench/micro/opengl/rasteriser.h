#pragma once

#include <map>
#include <memory>
#include <vector>

#include "sim/renderer.h"

struct osmesa_context;

namespace stepbench {

// A scene in OpenGL through OSMesa, drawn as a simulator without a GPU would: buffers and mipmapped
// textures uploaded once, one light, and no shadows or anti-aliasing. Only one may exist at a time.
class Rasteriser {
 public:
  struct Picture {
    cv::Mat4b bgra;   // sRGB.
    cv::Mat1f depth;  // The depth buffer as it is, from 0 to 1.
  };

  // The scene must outlive it.
  explicit Rasteriser(const Scene& scene);

  // 1 is plain trilinear filtering.
  void SetAnisotropy(float most_taps);

  // The picture lasts until the next call.
  const Picture& Draw(const View& view);

 private:
  struct Batch {
    const Material* material;
    unsigned vertex_array;
    int indices;
  };

  void Resize(cv::Size size);
  void SetUniform(const char* name, const Rgb& value) const;

  std::shared_ptr<osmesa_context> context_;
  Picture picture_;
  unsigned program_ = 0;
  std::vector<Batch> batches_;
  std::map<const Texture*, unsigned> textures_;
};

}  // namespace stepbench
