#include "bench/fit/twin.h"

#include <opencv2/imgproc.hpp>

#include "bench/fit/floor_statistics.h"
#include "sim/simulation.h"

namespace stepbench {
namespace {

constexpr int kViewsDrawn = 3;

cv::Mat3b Captioned(const cv::Mat3b& picture, const std::string& caption) {
  constexpr int kWidthPx = 480;
  cv::Mat3b tile;
  cv::resize(picture, tile, {kWidthPx, kWidthPx * picture.rows / picture.cols}, 0, 0,
             cv::INTER_AREA);
  cv::copyMakeBorder(tile, tile, 24, 4, 4, 4, cv::BORDER_CONSTANT, cv::Scalar::all(255));
  cv::putText(tile, caption, {4, 17}, cv::FONT_HERSHEY_SIMPLEX, 0.45, 0, 1, cv::LINE_AA);
  return tile;
}

// Holes are black, and what was not fitted is grey.
cv::Mat3b StrayPicture(const DepthImage& depth, const FloorView& floor, const Zone& zone,
                       double limit_m) {
  const FloorErrors errors = FloorErrors::Of(depth, floor, zone);
  const cv::Mat1f height_m = errors.error / (errors.nearness + errors.error) / floor.plane.norm();
  cv::Mat1b levels;
  height_m.convertTo(levels, CV_8U, 127.5 / limit_m, 127.5);
  cv::Mat3b picture;
  cv::applyColorMap(levels, picture, cv::COLORMAP_TURBO);
  picture.setTo(cv::Scalar::all(200), ~errors.counted);
  return picture.setTo(0, (depth.counts == 0) & (floor.parts == FloorView::kClear));
}

cv::Mat3b DepthColumn(const Findings& findings, const World& world, int view) {
  const FloorFrames frames = findings.FramesWithFloor();
  const FloorFrame& seen = *frames[view * (frames.size() - 1) / (kViewsDrawn - 1)];
  const double limit_mm = std::ceil(3000 * findings.sensor->real_rms_m);
  const auto tile = [&](const DepthImage& depth, std::string_view name) {
    return Captioned(StrayPicture(depth, *seen.floor, findings.floor->zone(), limit_mm / 1000),
                     fmt::format("{0} floor: blue is {1} mm low, red {1} mm high", name, limit_mm));
  };
  cv::Mat3b column = tile(*seen.frame.depth, "Real");
  column.push_back(tile(SimulatedFloor(seen, world.rig.depth, 0, view), "Simulated"));
  return column;
}

cv::Mat3b ColourColumn(const Findings& findings, const World& world, int view) {
  const int index = view * (findings.frames - 1) / (kViewsDrawn - 1);
  Simulation twin(world, {Random(0, Use::kTuning).Fork(view), view, /*control=*/true});
  cv::Mat3b column = Captioned(findings.floor->At(index)->frame.colour.value().bgr, "Real");
  column.push_back(
      Captioned(twin.ReadFrame(twin.FrameCount() - 1, {.colour = true}).colour->bgr, "Simulated"));
  return column;
}

}  // namespace

Settings TwinScene(const Findings& findings, int frames) {
  const RecordedFloor& floor = *findings.floor;
  const auto [nearest_m, farthest_m] = floor.zone().range_m;
  std::vector<std::string> keys = {
      "scene.distractor=none",
      "scene.slope_deg=0",
      "scene.swell_m=0",
      fmt::format("rig.frames={}", frames),
      fmt::format("score.range_m=[{},{}]", nearest_m, farthest_m),
      fmt::format("score.region=[{}]", fmt::join(floor.zone().region, ","))};
  if (floor.source().by_depth) {
    keys.insert(keys.end(),
                {"scene.place=open", fmt::format("scene.distance_m={}", floor.middle_m())});
  } else {
    keys.insert(keys.end(), {"scene.family=drive", "scene.place=room", "scene.distance_m=10"});
  }
  return Settings::FromArguments(keys);
}

cv::Mat3b RealBesideTwin(const Findings& findings, const Settings& rig) {
  Settings settings = rig;
  settings.Merge(TwinScene(findings, 3));
  const World world = ConfigureWorld(Options(settings));
  std::vector<cv::Mat> columns(kViewsDrawn);
  for (int view = 0; view < kViewsDrawn; ++view) {
    columns[view] = (findings.sensor ? DepthColumn : ColourColumn)(findings, world, view);
  }
  cv::Mat3b picture;
  cv::hconcat(columns, picture);
  return picture;
}

}  // namespace stepbench
