#include <opencv2/imgproc.hpp>
#include <opencv2/video.hpp>

#include "bench/dataset/dataset.h"
#include "core/io/image_file.h"
#include "core/io/table_file.h"
#include "core/os/subprocess.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using ExportedFiles = ProgramTest;

TEST_F(ExportedFiles, NormalsAndFlowAgreeWithTheFrames) {
  const std::string suite =
      SuiteFile("trials = 1\n[scene]\nvariation = false\ndistance_m = 0.4\nheight_m = 0.04");
  ASSERT_EQ(Stepbench({"generate", suite, "--normals", "--flow", "-o", At("data")}), 0)
      << complaint;
  const std::filesystem::path path = At("data/s-c00-t000");
  SavedSequence sequence(path);
  const Capture first = sequence.Read(0, {.colour = true}, true);
  const Eigen::Matrix3d world_from_camera = sequence.calibration().base_from_camera.linear();

  const cv::Mat3w normals = ReadImage(path / "truth/normals/000000.png");
  for (const auto& [label, expected] : {std::pair(kGround, Eigen::Vector3d(0, 0, 1)),
                                        std::pair(kRiser, Eigen::Vector3d(-1, 0, 0))}) {
    std::vector<cv::Point> pixels;
    cv::findNonZero(first.truth->labels == label, pixels);
    ASSERT_GT(pixels.size(), 1000U);
    for (const cv::Point p : pixels) {
      const Eigen::Array3d rgb(normals(p)[2], normals(p)[1], normals(p)[0]);
      ASSERT_LT((world_from_camera * (rgb / 32767.5 - 1).matrix() - expected).norm(), 0.01) << p;
    }
  }

  // The floor 0.3 m ahead is 0.23 m ahead after a frame's travel.
  const cv::Mat2f flow = cv::readOpticalFlow(path / "truth/flow/000000.flo");
  const auto pixel_of = [&](double ahead_m) {
    return sequence.calibration().camera.Project(sequence.calibration().base_from_camera.inverse() *
                                                 Eigen::Vector3d(ahead_m, 0.1, 0));
  };
  const Eigen::Vector2d moved = pixel_of(0.23) - pixel_of(0.3);
  const cv::Vec2f saved = flow(cvRound(pixel_of(0.3).y()), cvRound(pixel_of(0.3).x()));
  EXPECT_NEAR(saved[0], moved.x(), 0.5);
  EXPECT_NEAR(saved[1], moved.y(), 0.5);
  EXPECT_GT(flow(0, 0)[0], 1e9);
}

TEST_F(ExportedFiles, Open3dFindsTheHeightOfTheStep) {
  if (!std::filesystem::exists("/usr/lib/python3/dist-packages/open3d")) {
    GTEST_SKIP() << "Debian's python3-open3d is not installed.";
  }
  const std::string suite = SuiteFile(
      "trials = 1\n[scene]\nslope_deg = 0\nswell_m = 0\ndistractor = 'none'\nheight_m = 0.037\n"
      "[rig]\npreset = 'handheld'\ndepth = 'ideal'\ntolerances = 'exact'\nresolution_px = [180, "
      "240]");
  ASSERT_EQ(Stepbench({"generate", suite, "--cloud", "-o", At("data")}), 0) << complaint;
  Subprocess reader(
      {.command = {"/usr/bin/python3", STEPBENCH_SOURCE_DIR "/tests/bench/open3d_reader.py",
                   At("data/s-c00-t000")}});
  const Deadline deadline(300);
  EXPECT_NEAR(std::stod(reader.ReadLine(deadline)), 0.037, 5e-4) << "from the frames";
  EXPECT_NEAR(std::stod(reader.ReadLine(deadline)), 0.037, 5e-4) << "from the cloud";
}

}  // namespace
}  // namespace stepbench
