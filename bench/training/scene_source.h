#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "bench/suite/suite.h"
#include "bench/training/paper_mining.h"
#include "sim/simulation.h"

namespace stepbench {

// The scenes that patches are cut from. Any thread may read one.
struct SceneSource {
  int count = 0;
  std::function<std::vector<MiningFrame>(int scene)> read;
};

// The suite on the training streams of a seed.
[[nodiscard]] Suite TrainingSuite(const std::string& name_or_path, std::uint64_t seed,
                                  const std::filesystem::path& folder);

// A trial of its own, in a condition drawn at random; one in ten is a control. Its images may be
// shrunk by a whole factor, while their sides stay `least_side_px` or more.
[[nodiscard]] Simulation DrawScene(const Suite& suite, int scene, Random& random,
                                   int least_side_px = std::numeric_limits<int>::max());

// One scored frame of such a scene.
[[nodiscard]] MiningFrame SimulatedFrame(const Suite& suite, int scene, Channels channels,
                                         bool with_truth, Random& random);

// A user's frames: a dataset, whose sequences are the scenes, or images, each a scene.
struct RealFrames {
  std::filesystem::path dataset;
  int per_sequence = 3;
  std::filesystem::path depth;
  std::filesystem::path rgb;
  std::string camera;
  double depth_scale = 0;

  void Declare(Options options);

  [[nodiscard]] bool Given() const { return !dataset.empty() || !depth.empty(); }
  [[nodiscard]] bool HaveColour() const { return !dataset.empty() || !rgb.empty(); }
  [[nodiscard]] SceneSource Scenes() const;

  // Changes when a file does.
  [[nodiscard]] std::string Fingerprint() const;
};

}  // namespace stepbench
