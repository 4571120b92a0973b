#include "sim/world.h"

#include <fmt/format.h>

namespace stepbench {
namespace {

// Unless the user sets it, the region holds the floor that the rig's preset holds, and all of the
// range and of the approach, wherever the camera has been moved or pointed.
void ConfigureRegion(const Options& score, World& world) {
  constexpr double kRoom = 1.4;  // An edge that is met at an angle runs on beyond its middle.
  if (const std::optional<double> preset_m = world.rig.floor_reach_m) {
    const double start_m = world.scenes.is_drive ? 0 : world.scenes.start_m.high;
    Rig steepest = world.rig;
    steepest.mount.pitch_down_deg += steepest.mount.sway_deg;
    steepest.mount.height_m -= steepest.mount.sway_m;
    world.zone.ReachFloorAt(std::max({*preset_m, kRoom * start_m, kRoom * world.zone.range_m[1]}),
                            steepest.Nominal());
  }
  world.zone.DeclareRegion(score);
}

void RefuseStartPastRange(const Options& options, const World& world) {
  const auto [nearest_m, farthest_m] = world.zone.range_m;
  if (!world.scenes.is_drive && world.scenes.start_m.low < nearest_m) {
    options.Refuse(
        options.Given("scene.distance_m") ? "scene.distance_m" : "score.range_m",
        fmt::format(
            "trials would start as near as {:.3g} m, already past the scored {:g} to {:g} m. "
            "Set scene.distance_m to about {:.2g}, or bring score.range_m nearer.",
            world.scenes.start_m.low, nearest_m, farthest_m,
            world.rig.motion.path == "still" || world.rig.motion.path == "turn"
                ? (nearest_m + farthest_m) / 2
                : 1.2 * farthest_m));
  }
}

}  // namespace

World ConfigureWorld(const Options& options) {
  const Setting* variation = options.Peek("scene.variation");
  const bool varied = variation == nullptr || variation->value != Value{false};
  return ConfigureWorld(options, ConfigureRig(options.Section("rig"), varied));
}

World ConfigureWorld(const Options& options, Rig rig) {
  World world{.rig = std::move(rig)};
  world.make_renderer = ConfigureRenderer(options.Section("render"));
  world.zone = world.rig.zone;
  Options score = options.Section("score");
  world.zone.DeclareRange(score);
  score.Number("confirm_s", world.confirm_s, {0, 10}, "How long a detection must last to count");
  score.Number("passable_below_m", world.passable_below_m, {0, 0.5},
               "The robot crosses lower steps, so finding one is a nuisance");
  std::string task = "own";
  score.Choice("task", task, {"own", "keep-out"},
               "Score each detector by its own task, or turn all answers into keep-out marks");
  world.all_keep_out = task == "keep-out";
  world.rig.body.height_m = std::max(world.rig.body.height_m, world.rig.mount.height_m);
  world.rig.body.Declare(options.Section("robot"));
  // A turn on the spot comes no nearer, so it starts within range.
  const double middle_m = (world.zone.range_m[0] + world.zone.range_m[1]) / 2;
  world.scenes =
      ConfigureScene(options.Section("scene"),
                     world.rig.motion.path == "turn" ? middle_m : world.rig.hazard_distance_m);
  if (const std::string& path = world.rig.motion.path;
      world.scenes.is_drive && (path == "still" || path == "turn" || path == "curved")) {
    options.Refuse("rig.path", "a drive needs approach, straight, oblique, stop-and-turn or walk.");
  }
  RefuseStartPastRange(options, world);
  ConfigureRegion(score, world);
  return world;
}

}  // namespace stepbench
