#include "detectors/ground_mask/ground_mask.h"

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/io/image_file.h"
#include "core/os/files.h"
#include "core/resource.h"
#include "detectors/torch.h"

namespace stepbench {

std::vector<Resource> BuiltInMaskWeights();  // Defined by stepbench_embed.

namespace {

MaskWeights LoadMaskWeights(const std::filesystem::path& path) {
  constexpr std::string_view kName = "ground-mask.weights";
  return path.empty() ? MaskWeights::Parse(FindResource(BuiltInMaskWeights(), kName).value(), kName)
                      : MaskWeights::Parse(ReadFile(path), path.string());
}

// Ground is where any colour is not zero. Alpha is left out, since opaque black is not ground.
cv::Mat1b ReadMaskImage(const std::filesystem::path& path) {
  std::vector<cv::Mat> channels;
  cv::split(ReadImage(path), channels);
  channels.resize(channels.size() < 3 ? 1 : 3);
  cv::Mat1b ground = cv::Mat1b::zeros(channels[0].size());
  for (const cv::Mat& channel : channels) {
    ground.setTo(255, channel != 0);
  }
  return ground;
}

cv::Mat1b ScaledMask(const cv::Mat1b& ground, cv::Size size, const std::filesystem::path& path) {
  if (std::abs(ground.size().aspectRatio() / size.aspectRatio() - 1) > 0.01) {
    throw InputError(
        "the mask {} is {}x{}, but must have the shape of the depth image, which is {}x{}. Save it "
        "at that size or in proportion to it.",
        path.string(), ground.cols, ground.rows, size.width, size.height);
  }
  cv::Mat1b scaled;
  cv::resize(ground, scaled, size);
  return scaled > 127;
}

}  // namespace

cv::Mat1b WindowsOnGround(const cv::Mat1b& ground, cv::Rect window) {
  CV_Assert(window.contains(cv::Point(0, 0)));
  cv::Mat1b padded;
  cv::copyMakeBorder(ground, padded, -window.y, 0, -window.x, window.br().x - 1,
                     cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
  const cv::Rect top_left({}, ground.size());
  return padded(top_left) & padded(top_left + cv::Point(window.width - 1, 0));
}

GroundMask::GroundMask(Options options) {
  std::string source = "none";
  std::filesystem::path weights;
  options.Choice("mask", source, {"none", "network", "files"},
                 "What tells the ground from the rest, which is then skipped");
  options.Path("mask_path", path_,
               "For \"files\": one image, or a folder of 000000.png and so on; nonzero is ground");
  options.Path(
      "mask_weights", weights,
      "For \"network\": a file from `stepbench train ground-mask`; empty for the built-in");
  if (source == "files" && path_.empty()) {
    options.Refuse("mask", "mask_path is not set. Name a mask image or a folder of them there.");
  }
  if (source != "files" && !path_.empty()) {
    options.Refuse("mask_path", "only mask = \"files\" reads it. Set that too.");
  }
  if (source != "network" && !weights.empty()) {
    options.Refuse("mask_weights", "only mask = \"network\" reads it. Set that too.");
  }
  if (source == "network") {
    weights_ = std::make_shared<const MaskWeights>(LoadMaskWeights(weights));
  } else if (std::filesystem::is_directory(path_)) {
    if (!std::filesystem::exists(path_ / FrameFileName(0))) {
      options.Refuse("mask_path", "that folder has no 000000.png. Name each mask by its frame.");
    }
  } else if (source == "files") {
    image_ = ReadMaskImage(path_);
  }
}

DetectorInfo GroundMask::Amend(DetectorInfo info) const {
  info.inputs.colour |= weights_ != nullptr;
  // A folder's masks are found by counting frames, so none may be left out.
  info.stateless &= path_.empty() || !image_.empty();
  return info;
}

cv::Mat1b GroundMask::Restrict(const cv::Mat1b& wanted, cv::Rect window, const Frame& frame,
                               const StageSink& stages) {
  const cv::Mat1b ground = NextGround(frame, wanted.size());
  if (ground.empty()) {
    return wanted;
  }
  if (stages) {
    stages("ground-mask", ground);
  }
  return wanted & WindowsOnGround(ground, window);
}

cv::Mat1b GroundMask::NextGround(const Frame& frame, cv::Size size) {
  if (weights_) {
    return Torch().segment_ground(*weights_, frame.colour.value().bgr, size);
  }
  if (path_.empty()) {
    return {};
  }
  if (!image_.empty()) {
    return ScaledMask(image_, size, path_);
  }
  const std::filesystem::path file = path_ / FrameFileName(next_frame_++);
  if (!std::filesystem::exists(file)) {
    throw InputError("{} is missing. A folder in mask_path must hold a mask for every frame.",
                     file.string());
  }
  return ScaledMask(ReadMaskImage(file), size, file);
}

}  // namespace stepbench
