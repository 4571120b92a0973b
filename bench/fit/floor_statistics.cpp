#include "bench/fit/floor_statistics.h"

#include "core/median.h"
#include "core/os/parallel.h"
#include "core/units.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

void AddGrazing(const FloorErrors& floor, const FloorFrame& seen, FloorStatistics& sum) {
  const auto rays = RaysOf(seen.frame.depth->camera);
  for (int i = 0, cols = floor.error.cols; i < static_cast<int>(floor.error.total()); i += 7) {
    const double cosine =
        floor.nearness(i) / (*rays)(i / cols, i % cols).norm() / seen.floor->plane.norm();
    if (floor.counted(i) != 0 && cosine < std::cos(Radians(72))) {
      sum.grazing.push_back(floor.error(i) / floor.nearness(i));
      sum.sinking += DepthSensor::SinkAt(static_cast<float>(DepthSensor().Slant(cosine)));
    }
  }
}

}  // namespace

std::array<double, 2> FloorStatistics::Tails() const {
  const double middle = Median(grazing);
  return {middle - RankedValue(grazing, 0.02), RankedValue(grazing, 0.98) - middle};
}

FloorStatistics MeasureFloors(const FloorFrames& frames, const Zone& zone, Range nearness,
                              const DepthSensor* sensor, int views) {
  const int pairs = views / 2;
  std::vector<FloorStatistics> parts(pairs);
  ParallelFor(pairs, [&](int pair) {
    const std::size_t first = 2 * (pair * (frames.size() / 2) / pairs);
    std::array<FloorErrors, 2> errors;
    for (const int i : {0, 1}) {
      const FloorFrame& seen = *frames[first + i];
      errors[i] = FloorErrors::Of(sensor != nullptr ? SimulatedFloor(seen, *sensor, pair, i)
                                                    : *seen.frame.depth,
                                  *seen.floor, zone)
                      .Levelled();
      parts[pair].errors += Roughness::Of(errors[i], *seen.floor, nearness);
      AddGrazing(errors[i], seen, parts[pair]);
    }
    parts[pair].changes =
        Roughness::Of(errors[1].Since(errors[0]), *frames[first]->floor, nearness);
  });
  FloorStatistics sum;
  for (const FloorStatistics& part : parts) {
    sum.errors += part.errors;
    sum.changes += part.changes;
    sum.grazing.insert(sum.grazing.end(), part.grazing.begin(), part.grazing.end());
    sum.sinking += part.sinking;
  }
  return sum;
}

DepthImage SimulatedFloor(const FloorFrame& seen, const DepthSensor& sensor, int unit, int frame) {
  const DepthImage& real = *seen.frame.depth;
  const std::array objects = {Object()};
  const cv::Mat1f depth_m =
      MeasureDepth(RenderPlane(real.camera, seen.floor->plane), objects, real.camera, sensor,
                   Random(0, Use::kTuning).Fork(unit), frame);
  return DepthImage::Quantise(depth_m, real.camera, real.counts_per_m);
}

}  // namespace stepbench
