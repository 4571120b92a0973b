#include "bench/hosts/exec/detector_process.h"

#include <algorithm>
#include <set>

#include <opencv2/imgproc.hpp>

#include "bench/hosts/exec/protocol.h"
#include "core/io/image_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

SubprocessOptions ShellRunning(const ExecOptions& options, const fs::path& scratch) {
  return {.command = {"/bin/sh", "-c", R"(cd -- "$1" || exit; shift; )" + options.command, "sh",
                      options.folder.empty() ? fs::current_path() : options.folder},
          .environment = {"PYTHONUNBUFFERED=1"},  // A forgotten flush would look like a hang.
          .scratch = scratch,
          .longest_line = 1 << 27};  // So that millions of points fail only their own frame.
}

// The names are the same for every frame, so they say nothing about it.
FramePaths HandOverImages(const Frame& frame, Channels inputs, cv::Size size,
                          const fs::path& folder) {
  const auto write = [&](const char* name, const cv::Mat& image) {
    fs::remove(folder / name);  // ext4 sends a file to the disk at once if it replaces another.
    WriteImage(folder / name, image);
    return folder / name;
  };
  FramePaths paths{.mask = folder / "mask.pgm", .folder = folder};
  fs::remove(paths.mask);
  if (inputs.colour && frame.colour) {
    cv::Mat3b bgr = frame.colour->bgr;
    if (bgr.size() != size) {  // The protocol has one camera, but a real frame may have two.
      cv::resize(frame.colour->bgr, bgr, size, 0, 0, cv::INTER_AREA);
    }
    paths.rgb = write("rgb.ppm", bgr);
  }
  if (inputs.depth && frame.depth) {
    paths.depth = write("depth.pgm", frame.depth->counts);
  }
  return paths;
}

cv::Mat ReadDetectorImage(const fs::path& path, std::string_view what) {
  constexpr std::uintmax_t kLargestBytes = 1 << 28;
  cv::Mat image;
  try {
    image = fs::file_size(path) <= kLargestBytes ? ReadImage(path) : cv::Mat();
  } catch (const std::exception&) {
    image.release();  // The cause would name a temporary file, which is about to go.
  }
  if (image.empty()) {
    throw SubprocessError(fmt::format("wrote a {} that is cut short or is not an image", what));
  }
  if (image.depth() != CV_8U) {
    throw SubprocessError(fmt::format("wrote a {} of type {}, but it must be 8-bit", what,
                                      cv::typeToString(image.type())));
  }
  return image;
}

cv::Mat1b ReadDetectorMask(const fs::path& path, cv::Size size) {
  if (!fs::exists(path)) {
    throw SubprocessError("answered before it had written the mask");
  }
  cv::Mat mask = ReadDetectorImage(path, "mask");
  if (mask.channels() != 1) {
    throw SubprocessError("wrote a mask in colour, but it must be grey levels");
  }
  if (mask.size() != size) {
    throw SubprocessError(fmt::format("wrote a mask of {}x{}, but the images are {}x{}", mask.cols,
                                      mask.rows, size.width, size.height));
  }
  return mask;
}

void CollectStagePictures(const fs::path& folder, const StageSink& stages) {
  for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    if (const std::string name = file.stem(); !name.starts_with('.')) {
      stages(name, ReadDetectorImage(file, "stage " + QuotedStart(name)));
    }
  }
  fs::remove_all(folder);
}

}  // namespace

void ExecOptions::Declare(Options options) {
  options.Integer("workers", workers, {1, 1024}, "How many copies of the command may run at once");
  options.Number("startup_timeout_s", startup_timeout_s, {0.01, 86400},
                 "How long it may take to write its greeting");
  options.Number("frame_timeout_s", frame_timeout_s, {0.01, 86400},
                 "How long it may take to answer a frame");
  options.Path("folder", folder, "Where it runs; by default, where the command was written");

  Options tuned = options.Section("tune");
  std::set<std::string> names;
  std::ranges::move(options.Section("options").GivenNames(), std::inserter(names, names.end()));
  std::ranges::move(tuned.GivenNames(), std::inserter(names, names.end()));
  for (const std::string& name : names) {
    std::array range = {1.0, 1.0};
    if (tuned.Given(name)) {
      tuned.Numbers(name, range, {1e-9, 1e9}, "Where `tune` searches that option");
    }
    Value& value = own.emplace_back(name, Value{std::sqrt(range[0] * range[1])}).second;
    options.Section("options").Any(name, value, "One of the command's own");
    if (tuned.Given(name) && (range[0] >= range[1] || !value.Number())) {
      tuned.Refuse(name,
                   "must go from a lower number to a higher one, for an option that is a number.");
    }
    if (tuned.Given(name)) {
      options.Tunable({range[0], range[1]});
    }
  }
}

DetectorProcess::DetectorProcess(const ExecOptions& options)
    : frame_timeout_s_(options.frame_timeout_s),
      own_options_(options.own),
      child_(ShellRunning(options, fs::absolute(scratch_.path()))) {
  try {
    const std::string greeting = child_.ReadLine(Deadline(options.startup_timeout_s));
    info_ = ParseGreeting(greeting);
    const auto taken = OptionsOfGreeting(greeting);
    for (const auto& [name, value] : own_options_) {
      if (taken && std::ranges::count(*taken, name) == 0) {
        throw InputError("`{}` takes no option {}. Its greeting lists: {}.", options.command, name,
                         fmt::join(*taken, ", "));
      }
    }
    startup_s_ = life_.Seconds();
  } catch (const SubprocessError& error) {
    Fail(error);
  }
}

void DetectorProcess::StartSequence(const Calibration& calibration, const Zone& zone) {
  size_ = calibration.camera.Size();
  try {
    child_.Write(SequenceMessage(calibration, zone, own_options_), Deadline(frame_timeout_s_));
  } catch (const SubprocessError& error) {
    Fail(error);
  }
}

Prediction DetectorProcess::Detect(const Frame& frame, const StageSink& stages) {
  try {
    return Exchange(frame, stages);
  } catch (const std::exception& error) {
    Fail(error);
  }
}

Prediction DetectorProcess::Exchange(const Frame& frame, const StageSink& stages) {
  const Stopwatch stopwatch;
  const fs::path folder = fs::absolute(scratch_.path());
  FramePaths paths = HandOverImages(frame, info_.inputs, size_, folder);
  const bool marks = info_.task == Task::kKeepOut;
  paths.mask = marks ? fs::path() : paths.mask;
  if (stages) {
    paths.stages = folder / "stages";
    fs::create_directory(paths.stages);
  }

  const Deadline deadline(frame_timeout_s_);
  if (!child_.Waiting()) {  // If it has ended, reading says how.
    throw SubprocessError(
        fmt::format("wrote {} unasked, but only a frame gets an answer, of one line",
                    QuotedStart(child_.ReadLine(deadline))));
  }
  child_.Write(FrameMessage(frame, paths), deadline);
  const std::string answer = child_.ReadLine(deadline);
  Prediction prediction = marks ? ParseMarksAnswer(answer, paths, size_) : ParseAnswer(answer);
  if (!marks) {
    prediction.detection.score = ReadDetectorMask(paths.mask, size_);
  }
  prediction.time_ms = stages ? std::nullopt : stopwatch.UnbrokenMs();
  if (!prediction.time_ms) {
    prediction.own_time_ms.reset();
  }
  if (stages) {
    CollectStagePictures(paths.stages, stages);
  }
  return prediction;
}

void DetectorProcess::Fail(const std::exception& cause) const {
  std::string text = cause.what();
  const std::string& tail = child_.error_tail();
  if (const std::size_t last = tail.find_last_not_of(" \r\n"); last != std::string::npos) {
    text += ". Its standard error ends:\n" + tail.substr(0, last + 1);
  }
  // A terminal would obey control characters, and XML cannot hold them.
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::iscntrl(c) != 0 && c != '\n'; }, ' ');
  throw DetectorFailure(text);
}

}  // namespace stepbench
