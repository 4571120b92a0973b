#include "scenes/textures.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"
#include "scenes/painter.h"

namespace stepbench {
namespace {

void PaintAsphalt(Painter& p) {
  p.light += p.Mottle({4, 16, 64}, 0.09) + p.Mottle({256, 512}, 0.2);
  p.light += 0.9 * cv::max(p.Noise(256, 256) - 1.2, 0);  // Bare stones.
  p.Veins(0.008, 0.4);
}

void PaintBrick(Painter& p) {
  p.light += p.Mottle({16, 64, 128, 256}, 0.2);
  p.Blocks({.across = 4,
            .down = 12,
            .stagger = 0.5,
            .joint_m = 0.01,
            .joint_light = 1.6,
            .shades = 0.2});
}

void PaintCarpet(Painter& p) {
  p.light += p.Mottle({4, 16, 64}, 0.05) + p.Mottle({128, 256, 512}, 0.17);
  p.light += 0.05 * p.Noise(32, 256);
}

void PaintChequer(Painter& p) {
  constexpr int kSquares = 8;
  const int side = p.light.cols / kSquares;
  for (int i = 0; i < kSquares * kSquares; ++i) {
    const cv::Point square(i % kSquares, i / kSquares);
    p.light({square * side, cv::Size(side, side)}) = (square.x + square.y) % 2 == 0 ? 1.85 : 0.15;
  }
  p.light = p.light.mul(1 + p.Mottle({16, 128}, 0.02));
}

void PaintClouds(Painter& p) {
  p.light = 1.5 + p.Mottle({4, 8}, 0.5) + p.Mottle({16}, 0.24) + p.Mottle({32, 64, 128}, 0.16);
}

void PaintConcrete(Painter& p) {
  p.light += p.Mottle({4, 16, 32, 64}, 0.08) + p.Mottle({128, 256, 512}, 0.11);
  p.light -= 0.7 * cv::max(p.Noise(256, 256) - 1.6, 0);  // Pores.
  p.warmth += p.Mottle({8}, 0.015);
  p.Blocks({.across = 1, .down = 1, .joint_m = 0.007, .joint_light = 0.45});
}

void PaintFabric(Painter& p) {
  p.light += 0.1 * (p.Noise(16, 256) + p.Noise(256, 16)) + p.Mottle({8, 32}, 0.08);
}

void PaintFacade(Painter& p) {
  p.light += p.Mottle({4, 32, 128}, 0.05) + 0.03 * p.Noise(64, 4);
  const int bay = p.light.cols / 2;
  for (const cv::Point corner : {cv::Point(0, 0), {bay, 0}, {0, bay}, {bay, bay}}) {
    const cv::Rect window(corner + cv::Point(bay / 4, bay / 5), cv::Size(bay / 2, bay / 2));
    p.light(window) = 0.2 + 2 * (p.light(window) - 1);
    p.warmth(window) = -0.3;
    cv::rectangle(p.light, window, 1.5, 5);
    cv::rectangle(p.light, window - cv::Size(bay / 4, 0), 1.5, 3);
  }
}

void PaintFoliage(Painter& p) {
  p.light += p.Mottle({8, 32, 64, 128}, 0.55);
  p.warmth += p.Mottle({16, 64}, 0.2);
}

void PaintGranite(Painter& p) {
  p.light += p.Mottle({4, 16}, 0.09) + p.Mottle({32, 64, 128, 256}, 0.3);
  p.warmth += p.Mottle({64}, 0.04);
}

void PaintMarble(Painter& p) {
  p.light += p.Mottle({4, 16, 64, 256}, 0.05);
  p.Veins(0.25, 0.14);
  p.Veins(0.04, 0.25);
  p.Blocks({.across = 2, .down = 2, .joint_m = 0.002, .joint_light = 0.7, .shades = 0.03});
}

// A honeycomb that has lost some of its walls, and two streets of squares.
void PaintMat(Painter& p) {
  constexpr int kAcross = 14;
  constexpr int kDown = 12;
  const cv::Point2d cell(1.0 * p.light.cols / kAcross, 1.0 * p.light.rows / kDown);
  cv::Mat1b grey(p.light.size(), 255);
  for (int col = -1; col <= kAcross; ++col) {
    for (int row = -1; row <= kDown; ++row) {
      const cv::Point2d fork(col * cell.x, (row + (col % 2 == 0 ? 0 : 0.5)) * cell.y);
      Random walls = Random(0).Fork((col + kAcross) % kAcross).Fork((row + kDown) % kDown);
      for (const cv::Point2d wall :
           {cv::Point2d(-2 * cell.x / 3, 0), {cell.x / 3, cell.y / 2}, {cell.x / 3, -cell.y / 2}}) {
        if (walls.Chance(0.7)) {
          cv::line(grey, fork, fork + wall, 80, 7, cv::LINE_AA);
        }
      }
    }
  }
  constexpr int kSquares = 8;
  const int side = p.light.cols / kSquares;
  for (int i = 0; i < kSquares + kSquares / 2; ++i) {
    const cv::Point corner = side * (i < kSquares ? cv::Point(i, 0) : cv::Point(3, i - 7));
    grey({corner, cv::Size(side, side)}) = 255;
    grey({corner + cv::Point(5, 5), cv::Size(side - 10, side - 10)}) = 14;
  }
  grey.convertTo(p.light, CV_32F, 1.3 / 255);
  p.light = p.light.mul(1 + p.Mottle({8, 128}, 0.01));
}

void PaintPavers(Painter& p) {
  p.light += p.Mottle({16, 64, 256, 512}, 0.13);
  p.Blocks({.across = 8,
            .down = 16,
            .stagger = 0.5,
            .joint_m = 0.005,
            .joint_light = 0.45,
            .shades = 0.1});
}

void PaintPlaster(Painter& p) { p.light += p.Mottle({4, 32, 128}, 0.025); }

void PaintPrint(Painter& p) {
  PaintFabric(p);
  const Field motif = cv::min(cv::max(6 * p.Mottle({16, 32}, 1) - 2, -1), 1);
  p.light += 0.35 * motif;
  p.warmth += 0.2 * motif;
}

void PaintTile(Painter& p) {
  p.light += p.Mottle({8, 32, 128, 512}, 0.05);
  p.Blocks({.across = 4, .down = 4, .joint_m = 0.004, .joint_light = 0.55, .shades = 0.04});
}

// Sheet flooring, as in a hospital: almost blank.
void PaintVinyl(Painter& p) { p.light += p.Mottle({4, 16}, 0.012) + p.Mottle({64, 256}, 0.025); }

void PaintWood(Painter& p) {
  const Field grain = 0.1 * p.Noise(4, 64) + 0.11 * p.Noise(16, 256) + 0.07 * p.Noise(64, 512);
  p.light += grain + p.Mottle({8}, 0.03);
  p.Blocks({.across = 2,
            .down = 12,
            .stagger = 0.37,
            .joint_m = 0.0015,
            .joint_light = 0.5,
            .shades = 0.11});
  p.warmth -= 0.25 * (p.light - 1);
}

struct TextureRecipe {
  Pattern pattern;
  int side_px;
  double side_m;
  void (*paint)(Painter&);
};

// Floors have texels of 1 to 2 mm, about what a low camera resolves at its nearest.
constexpr std::array kTextureRecipes = {
    TextureRecipe{Pattern::kAsphalt, 1024, 1.8, PaintAsphalt},
    TextureRecipe{Pattern::kBrick, 512, 0.9, PaintBrick},
    TextureRecipe{Pattern::kCarpet, 1024, 1.2, PaintCarpet},
    TextureRecipe{Pattern::kChequer, 1024, 1.2, PaintChequer},
    TextureRecipe{Pattern::kClouds, 512, 1, PaintClouds},
    TextureRecipe{Pattern::kConcrete, 1024, 1.8, PaintConcrete},
    TextureRecipe{Pattern::kFabric, 512, 0.5, PaintFabric},
    TextureRecipe{Pattern::kFacade, 512, 5.6, PaintFacade},
    TextureRecipe{Pattern::kFoliage, 512, 1.5, PaintFoliage},
    TextureRecipe{Pattern::kGranite, 512, 0.6, PaintGranite},
    TextureRecipe{Pattern::kMarble, 1024, 1.2, PaintMarble},
    TextureRecipe{Pattern::kMat, 1024, 0.9, PaintMat},
    TextureRecipe{Pattern::kPavers, 1024, 1.7, PaintPavers},
    TextureRecipe{Pattern::kPlaster, 256, 1.5, PaintPlaster},
    TextureRecipe{Pattern::kPrint, 512, 0.5, PaintPrint},
    TextureRecipe{Pattern::kTile, 1024, 1.3, PaintTile},
    TextureRecipe{Pattern::kVinyl, 512, 1.5, PaintVinyl},
    TextureRecipe{Pattern::kWood, 1024, 1.6, PaintWood},
};

}  // namespace

std::shared_ptr<const Texture> TextureOf(Pattern pattern) {
  static Cache<Pattern, Texture> cache(kTextureRecipes.size());
  return cache.Get(pattern, [&] {
    const auto& recipe = *std::ranges::find(kTextureRecipes, pattern, &TextureRecipe::pattern);
    Painter painter(pattern, recipe.side_px, recipe.side_m);
    recipe.paint(painter);
    return painter.Bake();
  });
}

std::shared_ptr<const Texture> DryingFinish() {
  static const std::shared_ptr<const Texture> finish = [] {
    Painter p(Pattern::kClouds, 256, 1);
    const Field matt = 0.42 + p.Mottle({2, 4, 8}, 0.28) + p.Mottle({16, 64}, 0.12);
    const Field fall_u = p.Mottle({16, 64}, 0.006);
    return Finish::Of(fall_u, p.Mottle({16, 64}, 0.006), matt);
  }();
  return finish;
}

}  // namespace stepbench
