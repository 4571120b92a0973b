#include <map>

#include "bench/cli/output.h"
#include "bench/cli/real_data.h"
#include "bench/overlay.h"
#include "bench/prediction_files.h"
#include "bench/recording/mount.h"
#include "bench/recording/real_camera.h"
#include "core/camera_file.h"
#include "core/error.h"
#include "core/image_file.h"

namespace stepbench {
namespace {

Frame ReadRealFrame(const Arguments& arguments) {
  const std::string& camera = arguments.recording.camera;
  if (camera.empty()) {
    throw InputError(
        "--depth needs --camera: a calibration file, or fx,fy,cx,cy for the depth image.");
  }
  DepthImage depth = ReadDepthImage(arguments.depth, StatedDepthScale(arguments.recording));
  depth.camera =
      FitToImage(ParseCamera(camera, arguments.recording.rectified), depth.counts.size(), camera);
  Frame frame{.depth = depth};
  if (!arguments.rgb.empty()) {
    const cv::Mat3b bgr =
        ReadColourImage(arguments.rgb, OrientationBeside(arguments.rgb, arguments.depth));
    frame.colour = {bgr, FitToImage(depth.camera, bgr.size(), arguments.depth)};
  }
  return frame;
}

void RefuseUnfitForOneFrame(DetectorPool& pool, const Arguments& arguments) {
  // A command need not say that it is stateless, so it is given a sequence of one frame.
  if (!pool.Info().stateless && !pool.IsCommand()) {
    throw InputError(
        "{} needs a sequence of frames with odometry. Give it a recording, or choose a "
        "depth detector, with one image rather than a folder in any mask_path.",
        pool.name());
  }
  if (pool.Info().inputs.colour && arguments.rgb.empty()) {
    throw InputError("with these options, {} needs a colour image too. Give it as --rgb FILE.",
                     pool.name());
  }
}

}  // namespace

ExitStatus DetectInFrame(const Arguments& arguments, const Console& console) {
  Options options(arguments.Overrides());
  Zone zone;
  zone.Declare(options.Section("score"));
  const auto pool = TheOneDetector(options);
  RefuseUnfitForOneFrame(*pool, arguments);
  Frame frame = ReadRealFrame(arguments);
  RequireDepthInRange(*frame.depth, zone, arguments.depth);
  const Mount mount =
      SettleMount(arguments.recording.mount, std::array{*frame.depth}, arguments.depth);
  console.out << mount.note << (mount.note.empty() ? "" : "\n");
  const Calibration calibration{frame.depth->camera, mount.base_from_camera};
  frame.down_in_camera = DownInCamera(mount.base_from_camera);

  std::map<std::string, cv::Mat> stages;
  const StageSink keep_stage = [&](std::string_view name, const cv::Mat& picture) {
    stages[std::string(name)] = picture.clone();
  };
  const Prediction prediction =
      pool->DetectOnce(calibration, zone, frame, arguments.stages ? keep_stage : nullptr);
  if (!prediction.failure.empty()) {
    console.err << fmt::format("stepbench: {} {}\n", pool->name(), prediction.failure);
    return kIncomplete;
  }

  pool->RefuseMasksOfZeroAndOne();
  StartOneFrameFolder(arguments);
  for (const auto& [name, picture] : stages) {
    WriteImage(arguments.output / "stages" / (name + ".png"), picture);
  }
  const Detection& detection = prediction.detection;
  const cv::Mat3b picture = frame.colour ? frame.colour->bgr : DepthPicture(*frame.depth);
  WriteImage(arguments.output / "mask.png", detection.score);
  WriteImage(arguments.output / "overlay.png", DrawPositives(picture, detection.score));
  WritePrediction(arguments.output / "detection.json", prediction);
  for (const Step& step : detection.steps) {
    console.out << fmt::format("A step of {:+.1f} cm\n", 100 * step.height_m);
  }
  console.out << fmt::format("Marked {} pixels: {}\n",
                             cv::countNonZero(detection.score >= kPositiveScore),
                             (arguments.output / "overlay.png").string());
  return kFine;
}

}  // namespace stepbench
