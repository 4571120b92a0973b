#pragma once

#include <initializer_list>

#include "core/random.h"
#include "scenes/textures.h"

namespace stepbench {

using Field = cv::Mat1f;

// Paints one repeating texture, as a brightness around 1 and a warm or cool cast around 0.
class Painter {
 public:
  Painter(Pattern pattern, int side_px, double side_m);

  // Smooth noise of deviation about 1, with the given numbers of cells across and down.
  Field Noise(int across, int down);

  // Noise of deviation `amount`, shared evenly among the given numbers of cells.
  Field Mottle(std::initializer_list<int> cell_counts, double amount);

  // Darkens thin winding lines, where smooth noise crosses zero.
  void Veins(double width, double darkness);

  struct Bond {
    int across;
    int down;
    double stagger;  // How far each row is shifted, in blocks.
    double joint_m;
    double joint_light;
    double shades;  // How much blocks differ.
  };

  // Cuts what is painted so far into blocks. Each shows another part of it, in its own shade.
  void Blocks(const Bond& bond);

  [[nodiscard]] Texture Bake() const;

  Field light;
  Field warmth;
  Random random;
  double side_m;
};

}  // namespace stepbench
