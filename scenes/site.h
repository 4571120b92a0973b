#pragma once

#include <string>

#include "core/config/options.h"
#include "scenes/family.h"
#include "scenes/import/floor_maps.h"
#include "scenes/scene.h"

namespace stepbench {

inline constexpr double kDistanceSpread = 0.08;  // Trials differ by up to this share.

// The options that every family shares.
struct SiteOptions {
  double distance_m = 1.2;
  bool variation = true;
  std::string mix = "clean";
  std::string place = "any";
  std::string light = "any";
  double wetness = 0;
  double wet_share = 1;
  std::string distractor = "any";
  double offset_m = 0;
  double edge_angle_deg = 0;
  double edge_angle_spread_deg = 25;
  double slope_deg = 2;
  double swell_m = 0.012;
  std::string floor = "any";
  OwnFloors own_floors;
  double floor_contrast = 1;
  double floor_gloss = 0;
  double polished_share = 0;
  double floor_roughness = 0.05;
  double riser_texture_grey = 10;
  bool own_world = false;  // A model supplies the ground and all that surrounds it.
  bool long_way = false;   // Detail is wanted all along x, and not only near the origin.

  void Declare(Options options);
  void DeclarePlacement(Options options);  // Only where the hazard lies.

  [[nodiscard]] bool Furnished() const { return variation && place != "open" && !own_world; }
  [[nodiscard]] bool Field() const { return variation && mix == "field"; }
};

// The ground that a family builds on, and the scene so far.
//
// Site coordinates ignore the lie of the land and the angle of approach. The hazard is at the
// origin; x runs across its edge, away from the camera; y runs along it; z is the height above the
// camera's ground.
class Site {
 public:
  Site(const SiteOptions& options, const SceneRequest& request);

  [[nodiscard]] const SiteOptions& options() const { return options_; }
  [[nodiscard]] bool indoors() const { return indoors_; }
  // What the options or chance have settled: never "any".
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& light() const { return light_; }
  [[nodiscard]] double wetness() const { return wetness_; }
  [[nodiscard]] const Eigen::Vector2f& texture_shift() const { return texture_shift_; }
  [[nodiscard]] const Eigen::AlignedBox2d& bounds() const { return bounds_; }
  [[nodiscard]] Eigen::Vector2d camera() const { return world_from_site_.inverse().translation(); }
  [[nodiscard]] int trial() const { return request_.trial; }
  [[nodiscard]] Random Stream(std::string_view purpose) const {
    return request_.random.Fork(purpose);
  }

  [[nodiscard]] Eigen::Vector3d ToWorld(const Eigen::Vector3d& p_in_site) const;
  [[nodiscard]] Polyline ToWorld(Polyline line_in_site) const;

  // Adds a mesh from shapes.h, given in site coordinates.
  void Add(Mesh mesh, const Material& material, Label label, bool is_hazard = false);

  void Add(Object object);  // One that is in the world already.

  // Paint, paper or a thin rug on the camera's level: a fraction of a millimetre thick.
  void AddMarking(const Eigen::AlignedBox2d& area, const Material& material);
  // The same of any outline. Each vertex's z is raised by that fraction.
  void AddFilm(Mesh mesh, const Material& material);

  // Records what the trial drew, for the report.
  void Note(std::string what, Value value);

  Scene scene;
  std::vector<Eigen::AlignedBox2d> clearings;  // Rough ground that is laid later leaves these out.
  bool past_hazard = false;                    // Of the ground that is added from now on.
  std::optional<double> shadow_line_m;         // Asks the surroundings for a shadow along this x.

 private:
  SiteOptions options_;
  SceneRequest request_;
  bool indoors_;
  std::string place_;
  std::string light_;
  double wetness_;
  Eigen::Isometry2d world_from_site_;
  Eigen::AlignedBox2d bounds_;
  Eigen::Vector2f texture_shift_;
};

}  // namespace stepbench
