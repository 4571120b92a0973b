#include "bench/recording/mount.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/median.h"
#include "core/units.h"
#include "detectors/common/ground_plane.h"

namespace stepbench {
namespace {

struct Stance {
  double height_m = 0;
  double pitch_down_deg = 0;

  // A tape, a protractor and a hand that sways are all within these bounds.
  [[nodiscard]] bool HasHeightOf(const Stance& other) const {
    return std::abs(height_m - other.height_m) <= 0.005 + 0.15 * height_m;
  }
  [[nodiscard]] bool HasPitchOf(const Stance& other) const {
    return std::abs(pitch_down_deg - other.pitch_down_deg) <= 5;
  }
};

std::string StanceText(const Stance& stance) {
  return fmt::format("{:.2f} m high and {:.1f} degrees down", stance.height_m,
                     stance.pitch_down_deg);
}

// The depth scale is in doubt, so floors are sought with the scene brought to the size of a room.
std::vector<Stance> StancesOverFloors(DepthImage depth) {
  std::vector<ushort> counts(depth.counts.begin(), depth.counts.end());
  std::erase(counts, 0);
  if (counts.empty()) {
    return {};
  }
  const double median_m = Median(counts) / depth.counts_per_m;
  const double shrink = median_m / std::clamp(median_m, 1.0, 3.0);
  depth.counts_per_m *= shrink;
  std::vector<Stance> stances;
  for (const Plane& floor : FindFloors(depth)) {
    stances.push_back({shrink * floor.offset(),
                       Degrees(std::asin(std::clamp(-floor.normal().z(), -1.0F, 1.0F)))});
  }
  return stances;
}

std::string LikelySlip(const Stance& given, const Stance& found) {
  if (!given.HasPitchOf(found)) {
    return Stance{0, -given.pitch_down_deg}.HasPitchOf(found)
               ? "The pitch's sign is likely wrong: down is positive"
               : "Check the pitch, which is in degrees, and --camera";
  }
  const double ratio = found.height_m / given.height_m;
  return fmt::format(
      "Check the height, which is in metres, and --depth-scale, which would fit if it were {:.2g} "
      "times as large",
      ratio);
}

// Returns the floor that bears the mount out, if any floor is in view.
std::optional<Stance> CheckAgainstFloors(const Stance& given, std::span<const DepthImage> depths,
                                         const std::filesystem::path& source) {
  std::optional<Stance> other;
  for (const DepthImage& depth : depths) {
    for (const Stance& found : StancesOverFloors(depth)) {
      if (given.HasHeightOf(found) && given.HasPitchOf(found)) {
        return found;
      }
      const bool is_wall = found.pitch_down_deg - given.pitch_down_deg > 60;
      if (!other && !is_wall) {
        other = found;
      }
    }
  }
  if (other) {
    throw InputError(
        "--mount {},{} contradicts the floor in {}, from which the camera is {}. {}. Without "
        "--mount, the floor's own figures are used.",
        given.height_m, given.pitch_down_deg, source.string(), StanceText(*other),
        LikelySlip(given, *other));
  }
  return std::nullopt;
}

std::string FloorNote(const Stance& stance) {
  return fmt::format("From the floor, the camera is {}.", StanceText(stance));
}

}  // namespace

Mount SettleMount(const std::vector<double>& given, std::span<const DepthImage> depths,
                  const std::filesystem::path& source) {
  if (!given.empty()) {
    const double forward_m = given.size() > 2 ? given[2] : 0;
    const double roll_deg = given.size() > 3 ? given[3] : 0;
    const double yaw_deg = given.size() > 4 ? given[4] : 0;
    if (given.size() < 2 || given.size() > 5 ||
        !(given[0] > 0 && given[0] <= 5 && std::abs(given[1]) <= 90 && std::abs(forward_m) <= 1 &&
          std::abs(roll_deg) <= 45 && std::abs(yaw_deg) <= 60)) {
      throw InputError(
          "--mount is {}, but must be a height of up to 5 m and a pitch within 90 degrees, and "
          "perhaps an offset ahead of the axle within 1 m, a roll within 45 degrees and a yaw "
          "within 60.",
          fmt::join(given, ","));
    }
    const std::optional<Stance> found = CheckAgainstFloors({given[0], given[1]}, depths, source);
    return {Eigen::Translation3d(forward_m, 0, 0) *
                BaseFromCamera(given[0], Radians(given[1]), Radians(roll_deg), Radians(yaw_deg)),
            found ? FloorNote(*found) : ""};
  }
  if (depths.empty()) {
    throw InputError("{} has no depth to find the floor in. Give --mount HEIGHT_M,PITCH_DOWN_DEG.",
                     source.string());
  }
  const std::optional<Eigen::Isometry3d> found = EstimateMount(depths.front());
  if (!found) {
    throw InputError(
        "no floor was found in {}. Check --depth-scale, or give --mount HEIGHT_M,PITCH_DOWN_DEG.",
        source.string());
  }
  return {*found, FloorNote({found->translation().z(), Degrees(std::asin(-(*found)(2, 2)))})};
}

}  // namespace stepbench
