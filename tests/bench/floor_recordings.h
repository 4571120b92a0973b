#pragma once

#include "tests/bench/program.h"

namespace stepbench {

// Makes recordings of known robots on plain floors, with nothing in them that a robot would lack.
class FloorRecordings : public ProgramTest {
 protected:
  // A small depth camera, 60 cm high and 30 degrees down.
  static constexpr std::string_view kDepthRig = R"(
    [rig]
    preset = "sidewalk"
    resolution_px = [424, 240]
    mount_height_m = 0.6
    pitch_down_deg = 30
    speed_mps = 0.4
    frames = 24
  )";

  // `images` is "depth" or "rgb": the other kind is deleted.
  std::string Record(std::string_view rig, std::string_view images,
                     const std::vector<std::string>& settings = {}) {
    std::vector<std::string> arguments = {
        "generate",
        SuiteFile("trials = 1\ncontrols = 0\n[scene]\nfamily = 'drive'\ndistractor = 'none'\n"
                  "distance_m = 10\n" +
                  std::string(rig)),
        "-o", At("data"), "--force"};
    for (const std::string& setting : settings) {
      arguments.push_back("--set=" + setting);
    }
    EXPECT_EQ(Stepbench(arguments), 0) << complaint;
    const std::filesystem::path recording = At(fmt::format("recording-{}", ++recordings_));
    std::filesystem::copy(At("data/s-c00-t000"), recording,
                          std::filesystem::copy_options::recursive);
    const std::string other = images == "rgb" ? "depth" : "rgb";
    for (const std::string& name : {other, other + ".txt", std::string("truth"),
                                    std::string("groundtruth.txt"), std::string("gravity.txt")}) {
      std::filesystem::remove_all(recording / name);
    }
    return recording;
  }

  [[nodiscard]] Json SummaryOf(const std::string& run) const {
    return Json::parse(ReadFile(At(run + "/summary.json")));
  }

 private:
  int recordings_ = 0;
};

}  // namespace stepbench
