#include <map>
#include <ranges>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/detector_pool.h"
#include "bench/overlay.h"
#include "bench/prediction_files.h"
#include "core/camera_file.h"
#include "core/error.h"
#include "core/image_file.h"
#include "core/parallel.h"
#include "core/units.h"
#include "detectors/common/ground_plane.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

std::shared_ptr<DetectorPool> TheOneDetector(const Options& options) {
  const auto pools = ConfigureDetectors(options);
  options.RefuseUnknownKeys();
  if (pools.size() != 1) {
    options.Refuse("detectors", "`detect` takes one detector. Run it once for each.");
  }
  return pools.front();
}

ExitStatus DetectInDataset(const Arguments& arguments, const Console& console) {
  const auto pool = TheOneDetector(Options(arguments.Overrides()));
  const std::vector<fs::path> sequences = ListSequences(arguments.dataset);
  const DetectorInfo info = pool->Info();
  PrepareOutputFolder(arguments, [](const fs::path& entry) {
    return fs::exists(entry / "detections.json") && !fs::exists(entry / "sequence.json");
  });
  WritePredictionsInfo(arguments.output,
                       {pool->name(), info.task, ThreadCount() == 1, info.stateless});

  std::vector<std::vector<std::string>> failures(sequences.size());
  {
    Progress progress(console, "Sequences", sequences.size());
    ParallelFor(static_cast<int>(sequences.size()), [&](int i) {
      failures[i] = WritePredictions(SequenceReader(sequences[i]), *pool->Borrow(),
                                     arguments.output / sequences[i].filename(), arguments.stages);
      progress.Advance();
    });
  }
  console.out << fmt::format("Wrote predictions for {} sequences to {}\n", sequences.size(),
                             arguments.output.string());
  for (const std::string& failure : std::views::join(failures)) {
    console.err << fmt::format("stepbench: {} failed on some frames: {}\n", pool->name(), failure);
    return kIncomplete;
  }
  return kFine;
}

Frame ReadRealFrame(const Arguments& arguments) {
  if (arguments.camera.empty()) {
    throw InputError(
        "--depth needs --camera: a calibration file, or fx,fy,cx,cy for the depth image.");
  }
  if (!(arguments.depth_scale.value_or(0) >= 1 && std::isfinite(*arguments.depth_scale))) {
    throw InputError(
        "--depth needs --depth-scale, the counts in a metre: 1000 for millimetres, 5000 "
        "for TUM RGB-D.");
  }
  const cv::Mat1w counts = ReadDepthCounts(arguments.depth);
  const Intrinsics camera =
      FitToImage(ParseCamera(arguments.camera), counts.size(), arguments.camera);
  Frame frame{.depth = DepthImage{counts, *arguments.depth_scale, camera}};
  if (!arguments.rgb.empty()) {
    const cv::Mat3b bgr = ReadColourImage(arguments.rgb);
    frame.colour = {bgr, FitToImage(camera, bgr.size(), arguments.depth)};
  }
  return frame;
}

Eigen::Isometry3d MountOf(const Arguments& arguments, const DepthImage& depth,
                          const Console& console) {
  const std::optional<Eigen::Isometry3d> found = EstimateMount(depth);
  if (found) {  // Shown beside a given mount too, where it reveals a slip of sign or scale.
    console.out << fmt::format(
        "From the floor, the camera is {:.2f} m high and {:.1f} degrees down.\n",
        found->translation().z(), Degrees(std::asin(-(*found)(2, 2))));
  }
  if (const std::vector<double>& mount = arguments.mount; !mount.empty()) {
    if (!(mount[0] > 0 && mount[0] <= 5 && std::abs(mount[1]) <= 90)) {
      throw InputError(
          "--mount is {}, but must be a height of up to 5 m and a pitch within 90 degrees.",
          fmt::join(mount, ","));
    }
    return BaseFromCamera(mount[0], Radians(mount[1]));
  }
  if (!found) {
    throw InputError(
        "no floor was found in {}. Check --depth-scale, or give --mount HEIGHT_M,PITCH_DOWN_DEG.",
        arguments.depth.string());
  }
  return *found;
}

void RefuseUnfitForOneFrame(DetectorPool& pool, const Arguments& arguments) {
  // A command need not say that it is stateless, so it is given a sequence of one frame.
  if (!pool.Info().stateless && !pool.IsCommand()) {
    throw InputError(
        "{} needs a sequence of frames with odometry. Give it a dataset, or choose a "
        "depth detector, with one image rather than a folder in any mask_path.",
        pool.name());
  }
  if (pool.Info().inputs.colour && arguments.rgb.empty()) {
    throw InputError("with these options, {} needs a colour image too. Give it as --rgb FILE.",
                     pool.name());
  }
}

ExitStatus DetectInFrame(const Arguments& arguments, const Console& console) {
  Options options(arguments.Overrides());
  Zone zone;
  zone.Declare(options.Section("score"));
  const auto pool = TheOneDetector(options);
  RefuseUnfitForOneFrame(*pool, arguments);
  Frame frame = ReadRealFrame(arguments);
  if (const cv::Mat1f depth_m = frame.depth->Metres();
      cv::countNonZero((depth_m > 0) & (depth_m < zone.range_m[1])) == 0) {
    throw InputError("{} has no depth within {} m. Check --depth-scale, or set score.range_m.",
                     arguments.depth.string(), zone.range_m[1]);
  }
  const Calibration calibration{frame.depth->camera, MountOf(arguments, *frame.depth, console)};
  frame.down_in_camera = -calibration.base_from_camera.linear().row(2).transpose();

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

  PrepareOutputFolder(arguments, [](const fs::path&) { return false; });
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

}  // namespace

ExitStatus DetectCommand(const Arguments& arguments, const Console& console) {
  if (arguments.dataset.empty() && arguments.depth.empty()) {
    throw InputError("`detect` needs a DATASET, or one frame as --depth FILE.");
  }
  return arguments.dataset.empty() ? DetectInFrame(arguments, console)
                                   : DetectInDataset(arguments, console);
}

}  // namespace stepbench
