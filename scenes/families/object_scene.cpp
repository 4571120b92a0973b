#include "scenes/families/object_scene.h"

#include <ranges>

#include <opencv2/imgproc.hpp>

#include "scenes/distractors.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

// The convex hull, on the floor, of the parts of the hazard that a low robot could run into.
Polyline LowOutline(const Scene& scene) {
  constexpr double kLowM = 0.1;
  std::vector<cv::Point2f> points;
  for (const Object& object : scene.objects | std::views::filter(&Object::is_hazard)) {
    for (const Eigen::Vector3f& vertex : object.mesh->positions) {
      const Eigen::Vector3d p =
          object.world_from_mesh.value_or(Eigen::Affine3d::Identity()) * vertex.cast<double>();
      if (p.z() < scene.terrain.Height(p.head<2>()) + kLowM) {
        points.emplace_back(p.x(), p.y());
      }
    }
  }
  std::vector<cv::Point2f> hull;
  cv::convexHull(points, hull);
  hull.push_back(hull.front());
  Polyline outline;
  for (const cv::Point2f& p : hull) {
    outline.emplace_back(p.x, p.y, scene.terrain.Height({p.x, p.y}));
  }
  return outline;
}

}  // namespace

Scene MakeObjectScene(const SiteOptions& options, const SceneRequest& request,
                      const std::function<void(Site&)>& add_object) {
  Site site(options, request);
  const Material floor = ChooseFloors(site).near;
  LayApproach(site, floor, 0, {.cell_m = 0.025}).LevelTo(site.bounds().max().x(), floor);
  AddSurroundings(site, {.depth_m = 0.8});

  Hazard& hazard = site.scene.hazard;
  hazard.footprint = site.ToWorld(Polyline{{0, -0.05, 0}, {0, 0.05, 0}});
  if (!request.control) {
    add_object(site);
    hazard.outline = LowOutline(site.scene);
  }
  return std::move(site.scene);
}

}  // namespace stepbench
