#include "sim/embree/ambient.h"

#include <cmath>

#include "core/os/parallel.h"
#include "core/units.h"
#include "scenes/rough/relief.h"

namespace stepbench {
namespace {

using Eigen::Vector3f;

constexpr int kDirections = 24;
constexpr int kBounces = 7;
constexpr int kCubeSides = 6;  // Facing +x, -x, +y, -y, +z and -z.
constexpr float kProbeClearanceM = 6e-4F;

// A vertex, and what it sees. Every vertex looks in the same directions, so neighbours agree.
struct Probe {
  Vector3f position;
  Vector3f normal;
  const Material* material = nullptr;
  Rgb sky = Rgb::Zero();  // Summed over the rays that escape.
  Rgb key = Rgb::Zero();
  std::array<int, kDirections> seen = {};  // The probe nearest to each hit.
  int seen_count = 0;
  int backfaces = 0;
  Rgb ambient = Rgb::Constant(0.5F);

  // Under a cabinet, say. Its darkness must not leak out along its triangles.
  [[nodiscard]] bool Buried() const { return backfaces > kDirections / 4; }
};

int CubeSide(const Vector3f& normal, int axis) { return 2 * axis + (normal[axis] < 0 ? 1 : 0); }

// For each shared mesh, the box on whose sides its light is measured. The parts of a model follow
// one another and are placed alike, and they share a box lest one be measured inside another.
std::vector<Eigen::AlignedBox3f> ProbeBoxes(const Scene& scene, const RayScene& rays) {
  std::vector<Eigen::AlignedBox3f> boxes(scene.objects.size());
  for (std::size_t first = 0, end = 0; first < boxes.size(); first = std::max(end, first + 1)) {
    const auto& placed = scene.objects[first].world_from_mesh;
    Eigen::AlignedBox3f box;
    for (end = first; placed && end < boxes.size(); ++end) {
      const auto& other = scene.objects[end].world_from_mesh;
      if (!other || other->matrix() != placed->matrix()) {
        break;
      }
      box.extend(rays.InstanceBounds(end));
    }
    // A model that surrounds the camera is measured from within, just above the start.
    if (box.contains(Vector3f(0, 0, box.min().z()))) {
      box = Eigen::AlignedBox3f(Vector3f(0, 0, 0.3F));
    }
    std::ranges::fill(std::span(boxes).subspan(first, end - first), box);
  }
  return boxes;
}

void PlaceCubeProbes(const Eigen::AlignedBox3f& box, const Material& material,
                     std::vector<Probe>& probes) {
  const Vector3f reach = box.sizes() / 2 + Vector3f::Constant(kProbeClearanceM);
  for (int side = 0; side < kCubeSides; ++side) {
    const Vector3f normal = (side % 2 == 0 ? 1.0F : -1.0F) * Vector3f::Unit(side / 2);
    // The box's underside is on the floor, so light from below is measured at its front.
    const Vector3f outwards = normal.z() < 0 ? Vector3f(-1, 0, 0) : normal;
    probes.push_back({box.center() + reach.cwiseProduct(outwards), normal, &material});
  }
}

// Returns the probes, and fills `first` with the index of each object's first one.
std::vector<Probe> PlaceProbes(const Scene& scene, const RayScene& rays, std::vector<int>& first) {
  const std::vector<Eigen::AlignedBox3f> boxes = ProbeBoxes(scene, rays);
  std::vector<Probe> probes;
  for (const Object& object : scene.objects) {
    const Mesh& mesh = *object.mesh;
    first.push_back(static_cast<int>(probes.size()));
    if (object.world_from_mesh) {
      PlaceCubeProbes(boxes[first.size() - 1], object.material, probes);
      continue;
    }
    for (const Vector3f& normal : mesh.normals) {
      probes.push_back({Vector3f::Zero(), normal, &object.material});
    }
    // Rough ground has too few vertices for soft shadows, so its light is measured above a step.
    const Relief* relief = object.material.relief.get();
    const Vector3f lift(0, 0, relief != nullptr ? relief->high_m() + 0.15F : 0);
    // A vertex in a corner lies in the adjoining surface, so it steps into its own triangle.
    for (const auto& corners : mesh.triangles) {
      const Vector3f centre =
          (mesh.positions[corners[0]] + mesh.positions[corners[1]] + mesh.positions[corners[2]]) /
          3;
      for (const std::uint32_t corner : corners) {
        const Vector3f& p = mesh.positions[corner];
        probes[first.back() + corner].position =
            p + 0.02F * (centre - p) + kProbeClearanceM * mesh.normals[corner] + lift;
      }
    }
  }
  return probes;
}

// A Fibonacci spiral on the unit disc, lifted to the hemisphere: cosine-weighted directions.
Eigen::Matrix<float, 3, kDirections> HemisphereDirections() {
  Eigen::Matrix<double, 3, kDirections> directions;
  for (int i = 0; i < kDirections; ++i) {
    const double r2 = (i + 0.5) / kDirections;
    const double angle = i * 2 * kPi / Square(std::numbers::phi);
    directions.col(i) << std::sqrt(r2) * std::cos(angle), std::sqrt(r2) * std::sin(angle),
        std::sqrt(1 - r2);
  }
  return directions.cast<float>();
}

Vector3f AboutNormal(const Vector3f& normal, const Vector3f& direction) {
  const Vector3f tangent = Vector3f(0.6F, 0.48F, 0.64F).cross(normal).normalized();
  return direction.x() * tangent + direction.y() * normal.cross(tangent) + direction.z() * normal;
}

// Which of an object's probes stands for the point that a ray has hit.
int ProbeAtHit(const Object& object, const RayPacket& packet, int lane) {
  int largest = 0;
  if (object.world_from_mesh) {
    packet.FaceNormal(lane).cwiseAbs().maxCoeff(&largest);
    return CubeSide(packet.FaceNormal(lane), largest);
  }
  const float u = packet.hit.u[lane];
  const float v = packet.hit.v[lane];
  Vector3f(1 - u - v, u, v).maxCoeff(&largest);
  return static_cast<int>(object.mesh->triangles[packet.hit.primID[lane]][largest]);
}

void LookAround(const Scene& scene, const RayScene& rays, const std::vector<int>& first,
                std::span<Probe> probes) {
  static const auto directions = HemisphereDirections();
  const int count = static_cast<int>(probes.size());
  RayPacket packet{};
  std::ranges::fill(packet.ray.tfar, -1);
  for (const auto& direction : directions.colwise()) {
    for (int lane = 0; lane < count; ++lane) {
      packet.Set(lane, probes[lane].position, AboutNormal(probes[lane].normal, direction));
    }
    rays.Intersect(packet, Coherence::kScattered);
    for (int lane = 0; lane < count; ++lane) {
      Probe& probe = probes[lane];
      const Vector3f ray(packet.ray.dir_x[lane], packet.ray.dir_y[lane], packet.ray.dir_z[lane]);
      if (!packet.Hit(lane)) {
        probe.sky += scene.lighting.Sky(ray.z());
      } else if (packet.FaceNormal(lane).dot(ray) > 0) {
        ++probe.backfaces;
      } else {
        const unsigned object = packet.hit.geomID[lane];
        probe.seen[probe.seen_count++] =
            first[object] + ProbeAtHit(scene.objects[object], packet, lane);
      }
    }
  }
}

void LookAtKeyLight(const Lighting& lighting, const RayScene& rays, std::span<Probe> probes) {
  const Eigen::Vector4f& key = lighting.key_position;
  RayPacket packet{};
  std::ranges::fill(packet.ray.tfar, -1);
  for (int lane = 0; Probe & probe : probes) {
    const Vector3f to_key = key.head<3>() - key.w() * probe.position;
    probe.key =
        lighting.key * std::max(probe.normal.dot(to_key.normalized()), 0.0F) / to_key.squaredNorm();
    packet.Set(lane++, probe.position, to_key, 1 / key.w());
  }
  rays.Occlude(packet, Coherence::kScattered);
  for (int lane = 0; Probe & probe : probes) {
    probe.key *= packet.ray.tfar[lane++] < 0 ? 0 : 1;
  }
}

void Bounce(std::vector<Probe>& probes) {
  std::vector<Rgb> radiance(probes.size());
  std::ranges::transform(probes, radiance.begin(), [](const Probe& probe) {
    // So few directions would find a lamp from one vertex and miss it from the next.
    constexpr float kBrightest = 4;
    return Rgb((probe.material->emission + probe.material->colour * (probe.ambient + probe.key))
                   .min(kBrightest));
  });
  for (Probe& probe : probes) {
    if (probe.Buried()) {
      continue;
    }
    Rgb sum = probe.sky;
    for (const int seen : std::span(probe.seen).first(probe.seen_count)) {
      sum += radiance[seen];
    }
    probe.ambient = sum / (kDirections - probe.backfaces);
  }
}

}  // namespace

AmbientLight BakeAmbientLight(const Scene& scene, const RayScene& rays) {
  std::vector<int> first;
  std::vector<Probe> probes = PlaceProbes(scene, rays, first);
  const int count = static_cast<int>(probes.size());
  ParallelFor((count + kPacketSize - 1) / kPacketSize, [&](int index) {
    const int start = index * kPacketSize;
    const auto group = std::span(probes).subspan(start, std::min(kPacketSize, count - start));
    LookAround(scene, rays, first, group);
    LookAtKeyLight(scene.lighting, rays, group);
  });
  for (int bounce = 0; bounce < kBounces; ++bounce) {
    Bounce(probes);
  }

  AmbientLight light;
  for (auto probe = probes.begin(); const Object& object : scene.objects) {
    const std::size_t size = object.world_from_mesh ? kCubeSides : object.mesh->positions.size();
    for (Rgb& ambient : light.emplace_back(size)) {
      ambient = (probe++)->ambient;
    }
  }
  return light;
}

Rgb AmbientFacing(const std::vector<Rgb>& sides, const Vector3f& normal) {
  Rgb sum = Rgb::Zero();
  for (int axis = 0; axis < 3; ++axis) {
    sum += Square(normal[axis]) * sides[CubeSide(normal, axis)];
  }
  return sum;
}

}  // namespace stepbench
