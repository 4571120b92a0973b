// Two detectors on a robot, linked to stepbench::detectors alone. The frames here are made up.
#include <iostream>

#include "detectors/registry.h"

int main() {
  using namespace stepbench;
  const Calibration rig{Intrinsics::Centred({320, 240}, 250), BaseFromCamera(0.063, 0)};
  const std::array detectors = {MakeDetector("level-jump"), MakeDetector("parallax")};
  std::ranges::for_each(detectors, [&](auto& one) { one->StartSequence(rig, {{0, 1}}); });
  for (int i = 0; i < 10; ++i) {  // The robot drives at a step 4 cm high, and stops 0.4 m short.
    const double x_m = 0.05 * i;
    cv::Mat1f depth_m(240, 320);
    cv::Mat3b bgr(240, 320);
    depth_m.forEach([&](float& z, const int* at) {
      const Eigen::Vector3d ray = rig.camera.Ray({at[1], at[0]});
      z = ray.y() > 0.005 ? std::max(0.023 / ray.y(), std::min(0.063 / ray.y(), 0.85 - x_m)) : 5;
      const double along = std::min(x_m + z, 0.85) - 5 * z * ray.y();
      const double shade = std::sin(90 * z * ray.x() + 2 * std::sin(30 * along));
      bgr(at[0], at[1]) = cv::Vec3b::all(z < 1 ? 128 + 60 * shade : 128);
    });
    const Frame frame{
        0.2 * i, {{bgr, rig.camera}}, DepthImage::Quantise(depth_m, rig.camera), {x_m}};
    for (const auto& detector : detectors) {
      if (const Detection found = detector->Detect(frame, {}); i == 9 && !found.steps.empty()) {
        std::cout << fmt::format("A step of {:.2f} m, {:.1f} m ahead\n", found.steps[0].height_m,
                                 found.distance_m.value());
      }
    }
  }
}
