#include "sim/truth.h"

#include <functional>
#include <limits>

#include "sim/image_lines.h"

namespace stepbench {
namespace {

constexpr double kStretchM = 0.05;
constexpr int kColumnBins = 40;  // An object's stretches are columns of the image.

// Marks, of the four pixels around each visible point of a lip, the nearest to the camera. On a
// drop that is the last pixel of the upper level, and not the first of the ground far below.
void DrawLip(const Polyline& lip, const View& view, const cv::Mat1f& depth_m,
             const cv::Mat1b& labels, const std::function<bool(cv::Point)>& can_hide,
             const std::function<void(cv::Point)>& mark) {
  TraceInImage(lip, view, [&](cv::Point2d at, const Eigen::Vector3d& p_in_camera) {
    constexpr float kFar = std::numeric_limits<float>::infinity();
    const auto depth_at = [&](cv::Point p) { return depth_m(p) > 0 ? depth_m(p) : kFar; };
    const cv::Point corner(cvFloor(at.x), cvFloor(at.y));
    const std::array around = {corner, corner + cv::Point(1, 0), corner + cv::Point(0, 1),
                               corner + cv::Point(1, 1)};
    const auto [nearest, farthest] = std::ranges::minmax(around, {}, depth_at);
    const std::uint8_t label = labels(nearest);
    const bool hidden = depth_at(farthest) < 0.995 * p_in_camera.z() && can_hide(farthest);
    if (!hidden && (label == kGround || label == kRiser || label == kStepTop)) {
      mark(nearest);
    }
  });
}

// Cuts a footprint into stretches of 5 cm, and says which is nearest to a point.
class Stretches {
 public:
  explicit Stretches(const Polyline& footprint) {
    double next_m = kStretchM / 2;
    for (std::size_t i = 1; i < footprint.size(); ++i) {
      const Eigen::Vector3d along = footprint[i] - footprint[i - 1];
      while (next_m < along.norm()) {
        centres_.emplace_back((footprint[i - 1] + next_m * along.normalized()).head<2>());
        next_m += kStretchM;
      }
      next_m -= along.norm();
    }
  }

  // Neighbouring pixels have neighbouring answers, so this walks on from the last one if it can.
  [[nodiscard]] int Number(const Eigen::Vector3d& p_in_world) {
    const auto distance = [&](const Eigen::Vector2d& c) {
      return (c - p_in_world.head<2>()).norm();
    };
    for (const int step : {1, -1}) {
      while (last_ + step >= 0 && last_ + step < std::ssize(centres_) &&
             distance(centres_[last_ + step]) < distance(centres_[last_])) {
        last_ += step;
      }
    }
    if (distance(centres_[last_]) > 3 * kStretchM) {
      last_ = static_cast<int>(std::ranges::min_element(centres_, {}, distance) - centres_.begin());
    }
    return last_ + 1;
  }

 private:
  std::vector<Eigen::Vector2d> centres_;
  int last_ = 0;
};

cv::Mat1b ScoredPixels(const cv::Mat1f& depth_m, const Viewpoint& viewpoint, const Zone& zone) {
  const auto rays = RaysOf(viewpoint.view.camera);
  const Eigen::Vector3f forward =
      (viewpoint.view.world_from_camera.linear().transpose() * viewpoint.forward_in_world)
          .cast<float>();
  const float nearest = std::max(static_cast<float>(zone.range_m[0]), 1e-6F);
  const auto farthest = static_cast<float>(zone.range_m[1]);
  const cv::Rect region = zone.Pixels(depth_m.size());
  cv::Mat1f ahead_m;
  cv::addWeighted(rays->x(region), forward.x(), rays->y(region), forward.y(), forward.z(), ahead_m);
  cv::multiply(ahead_m, depth_m(region), ahead_m);
  cv::Mat1b scored = cv::Mat1b::zeros(depth_m.size());
  cv::inRange(ahead_m, nearest, farthest, scored(region));
  return scored;
}

}  // namespace

Sighting Sight(const Polyline& footprint, const Viewpoint& viewpoint, const Zone& zone) {
  const View& view = viewpoint.view;
  const cv::Rect region = zone.Pixels(view.camera.Size());
  const Eigen::Vector3d forward =
      view.world_from_camera.linear().transpose() * viewpoint.forward_in_world;
  Sighting sighting;
  TraceInImage(footprint, view, [&](cv::Point pixel, const Eigen::Vector3d& p_in_camera) {
    if (pixel.x >= region.x && pixel.x < region.br().x) {
      const double ahead_m = forward.dot(p_in_camera);
      sighting.distance_m = std::min(sighting.distance_m.value_or(ahead_m), ahead_m);
      sighting.in_zone |= region.contains(pixel) && zone.InRange(ahead_m);
    }
  });
  return sighting;
}

FrameTruth MakeTruth(const Scene& scene, const Rendering& rendering, const Viewpoint& viewpoint,
                     const Zone& zone) {
  const View& view = viewpoint.view;
  const cv::Size size = view.camera.Size();
  FrameTruth truth{.labels = cv::Mat1b(size),
                   .target = cv::Mat1w::zeros(size),
                   .lips = cv::Mat1b::zeros(size),
                   .scored = ScoredPixels(rendering.depth_m, viewpoint, zone),
                   .keep_out = cv::Mat1b(size)};

  const auto rays = RaysOf(view.camera);
  Stretches stretches(scene.hazard.footprint);
  const auto mark_target = [&](cv::Point pixel) {
    if (truth.scored(pixel) == 0) {
      return;
    }
    if (!scene.hazard.outline.empty()) {
      truth.target(pixel) = 1 + pixel.x * kColumnBins / size.width;
    } else {
      const Eigen::Vector3f p = rendering.depth_m(pixel) * (*rays)(pixel.y, pixel.x);
      truth.target(pixel) = stretches.Number(view.world_from_camera * p.cast<double>());
    }
  };

  // Objects come in long runs along a row.
  for (int row = 0; row < size.height; ++row) {
    const std::uint16_t* objects = rendering.objects[row];
    for (int col = 0; col < size.width;) {
      const int id = objects[col];
      const int end = static_cast<int>(
          std::find_if(objects + col, objects + size.width, [&](int o) { return o != id; }) -
          objects);
      const Object* object = id > 0 ? &scene.objects[id - 1] : nullptr;
      std::fill(truth.labels[row] + col, truth.labels[row] + end,
                object ? object->label : kNothing);
      const bool blocked = object != nullptr && (object->label != kGround || object->past_hazard);
      std::fill(truth.keep_out[row] + col, truth.keep_out[row] + end, blocked ? 255 : 0);
      for (; object != nullptr && object->is_hazard && col < end; ++col) {
        mark_target({col, row});
      }
      col = end;
    }
  }

  const auto mark_lip = [&](cv::Point pixel) { truth.lips(pixel) = 255; };
  // A step is no less a hazard for being overgrown.
  const auto is_no_relief = [&](cv::Point pixel) {
    return scene.objects[rendering.objects(pixel) - 1].patches.empty();
  };
  DrawLip(scene.hazard.lip, view, rendering.depth_m, truth.labels, is_no_relief,
          [&](cv::Point pixel) {
            mark_lip(pixel);
            mark_target(pixel);
          });
  for (const Polyline& lip : scene.other_lips) {
    DrawLip(lip, view, rendering.depth_m, truth.labels, [](cv::Point) { return true; }, mark_lip);
  }
  return truth;
}

}  // namespace stepbench
