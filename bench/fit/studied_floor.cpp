#include "bench/fit/studied_floor.h"

#include "bench/fit/floor_roughness.h"
#include "bench/fit/sensor_fit.h"

namespace stepbench {

StudiedFloor::StudiedFloor(const FloorSource& source) : RecordedFloor(source) {
  if (source.by_depth) {
    nearest = NearestSensor(*this).sensor;
    frames_alike = FramesAlike(*this);
  }
}

std::shared_ptr<const StudiedFloor> OpenFloor(const FloorSource& source) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const StudiedFloor>> open;
  const std::scoped_lock lock(mutex);
  std::erase_if(open, [](const auto& floor) { return floor.expired(); });
  for (const auto& candidate : open) {
    if (auto floor = candidate.lock(); floor && floor->source() == source) {
      return floor;
    }
  }
  auto floor = std::make_shared<const StudiedFloor>(source);
  open.push_back(floor);
  return floor;
}

}  // namespace stepbench
