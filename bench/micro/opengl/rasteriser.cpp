#include "bench/micro/opengl/rasteriser.h"

#include <stdexcept>

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

namespace stepbench {
namespace {

constexpr const char* kVertexShader = R"(#version 330
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 vertex_uv;
uniform mat4 clip_from_world;
uniform vec4 key_position;
uniform vec3 key;
out vec2 uv;
out vec3 light;
void main() {
  vec3 to_key = key_position.xyz - key_position.w * position;
  light = 0.5 + key * max(dot(normal, normalize(to_key)), 0.0) / dot(to_key, to_key);
  uv = vertex_uv;
  gl_Position = clip_from_world * vec4(position, 1);
})";

constexpr const char* kFragmentShader = R"(#version 330
uniform sampler2D image;
uniform vec3 offset, gain, emission;
in vec2 uv;
in vec3 light;
out vec4 colour;
void main() {
  vec3 radiance = clamp(offset + gain * texture(image, uv).rgb, 0.0, 1.0) * light + emission;
  colour = vec4(1.055 * pow(radiance, vec3(1 / 2.4)) - 0.055, 1);
})";

GLuint LinkShaders() {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair(GL_VERTEX_SHADER, kVertexShader), {GL_FRAGMENT_SHADER, kFragmentShader}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

template <typename T>
void UploadBuffer(GLenum target, const std::vector<T>& items) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, items.size() * sizeof(T), items.data(), GL_STATIC_DRAW);
}

template <typename Vector>
void UploadAttribute(GLuint location, const std::vector<Vector>& items) {
  UploadBuffer(GL_ARRAY_BUFFER, items);
  glVertexAttribPointer(location, Vector::SizeAtCompileTime, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(location);
}

GLuint UploadMesh(const Mesh& mesh) {
  GLuint vertex_array = 0;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  UploadAttribute(0, mesh.positions);
  UploadAttribute(1, mesh.normals);
  UploadAttribute(2, mesh.uvs);
  UploadBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.triangles);
  return vertex_array;
}

// In eight linear bits a channel, which llvmpipe filters fastest.
GLuint UploadTexture(const cv::Mat3w& rgb) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, rgb.cols, rgb.rows, 0, GL_RGB, GL_UNSIGNED_SHORT,
               rgb.data);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  return texture;
}

// Clip y points down the image, so that OpenGL's first row is the top one. There is no far plane.
Eigen::Matrix4f ClipFromWorld(const View& view) {
  constexpr double kNearM = 0.05;
  const Intrinsics& c = view.camera;
  const Eigen::Matrix4d clip_from_camera{
      {2 * c.fx_px / c.width_px, 0, (2 * c.cx_px + 1) / c.width_px - 1, 0},
      {0, 2 * c.fy_px / c.height_px, (2 * c.cy_px + 1) / c.height_px - 1, 0},
      {0, 0, 1, -2 * kNearM},
      {0, 0, 1, 0}};
  return (clip_from_camera * view.world_from_camera.inverse().matrix()).cast<float>();
}

}  // namespace

Rasteriser::Rasteriser(const Scene& scene)
    : context_(OSMesaCreateContextExt(OSMESA_BGRA, 24, 0, 0, nullptr), OSMesaDestroyContext) {
  Resize({16, 16});
  program_ = LinkShaders();
  glUseProgram(program_);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  const Lighting& lighting = scene.lighting;
  glClearColor(lighting.horizon[0], lighting.horizon[1], lighting.horizon[2], 1);
  glUniform4fv(glGetUniformLocation(program_, "key_position"), 1, lighting.key_position.data());
  SetUniform("key", lighting.key);
  textures_[nullptr] = 0;
  for (const Object& object : scene.objects) {
    const Mesh mesh =
        object.world_from_mesh ? object.mesh->Transformed(*object.world_from_mesh) : *object.mesh;
    batches_.push_back(
        {&object.material, UploadMesh(mesh), 3 * static_cast<int>(mesh.triangles.size())});
    if (const Texture* texture = object.material.texture.get(); !textures_.contains(texture)) {
      textures_[texture] = UploadTexture(texture->rgb);
    }
  }
  glFrontFace(GL_CW);  // The image is upside down to OpenGL.
}

void Rasteriser::SetAnisotropy(float most_taps) {
  for (const auto& [texture, name] : textures_) {
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, most_taps);
  }
}

const Rasteriser::Picture& Rasteriser::Draw(const View& view) {
  const cv::Size size = view.camera.Size();
  if (size != picture_.bgra.size()) {
    Resize(size);
  }
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUniformMatrix4fv(glGetUniformLocation(program_, "clip_from_world"), 1, GL_FALSE,
                     ClipFromWorld(view).data());
  for (const auto& [material, vertex_array, indices] : batches_) {
    SetUniform("offset", material->Offset());
    SetUniform("gain", material->Gain());
    SetUniform("emission", material->emission);
    glBindTexture(GL_TEXTURE_2D, textures_.at(material->texture.get()));
    glBindVertexArray(vertex_array);
    glDrawElements(GL_TRIANGLES, indices, GL_UNSIGNED_INT, nullptr);
  }
  glFinish();  // OSMesa copies the colour out here.
  glReadPixels(0, 0, size.width, size.height, GL_DEPTH_COMPONENT, GL_FLOAT, picture_.depth.data);
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("OpenGL failed with error {:#x}", error));
  }
  return picture_;
}

void Rasteriser::Resize(cv::Size size) {
  Picture resized{cv::Mat4b(size), cv::Mat1f(size)};
  if (OSMesaMakeCurrent(context_.get(), resized.bgra.data, GL_UNSIGNED_BYTE, size.width,
                        size.height) == GL_FALSE) {
    throw std::runtime_error("OSMesa gave no context");
  }
  picture_ = std::move(resized);
  glViewport(0, 0, size.width, size.height);
}

void Rasteriser::SetUniform(const char* name, const Rgb& value) const {
  glUniform3fv(glGetUniformLocation(program_, name), 1, value.data());
}

}  // namespace stepbench
