#include "bench/recording/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include <opencv2/imgproc.hpp>

#include "bench/scoring/tolerance.h"
#include "core/error.h"
#include "core/io/recording/image_folder.h"
#include "core/io/recording/label_image.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

cv::Mat1b PixelsWithValues(const cv::Mat1i& image, const std::vector<int>& values) {
  cv::Mat1b mask = cv::Mat1b::zeros(image.size());
  for (const int value : values) {
    mask |= image == value;
  }
  return mask;
}

cv::Mat1b BinaryLabels(const cv::Mat1i& image, const cv::Mat1b& ignored, const fs::path& path) {
  cv::Mat1b marked = (image != 0) & ~ignored;
  if (cv::countNonZero(marked & (image != 1)) > 0 &&
      cv::countNonZero(marked & (image != 255)) > 0) {
    const std::set<int> all(image.begin(), image.end());
    std::vector<int> shown(all.begin(), all.end());
    shown.resize(std::min<std::size_t>(shown.size(), 12));
    throw InputError(
        "{} holds the values {}{}, but a binary mask has 0 and either 1 or 255. Say which mark "
        "the hazard with --label-value.",
        path.string(), fmt::join(shown, ", "), shown.size() < all.size() ? " and more" : "");
  }
  return marked;
}

// Each connected part is cut into pieces as long as the tolerance: an object into columns, and an
// edge across its longer side.
cv::Mat1w CutIntoStretches(const cv::Mat1b& hazard, Task task) {
  cv::Mat1i parts;
  cv::Mat1i boxes;
  cv::Mat centroids;
  cv::connectedComponentsWithStats(hazard, parts, boxes, centroids);
  const int length_px = cvCeil(TolerancePx(hazard.size()));
  std::vector<cv::Point> pixels;
  cv::findNonZero(hazard, pixels);
  std::map<std::pair<int, int>, std::size_t> numbers;
  cv::Mat1w target = cv::Mat1w::zeros(hazard.size());
  for (const cv::Point pixel : pixels) {
    const int part = parts(pixel);
    const bool upright =
        task == Task::kStepEdge && boxes(part, cv::CC_STAT_HEIGHT) > boxes(part, cv::CC_STAT_WIDTH);
    const std::pair piece(part, (upright ? pixel.y : pixel.x) / length_px);
    target(pixel) =
        cv::saturate_cast<std::uint16_t>(numbers.emplace(piece, numbers.size() + 1).first->second);
  }
  return target;
}

}  // namespace

std::vector<fs::path> ImagesByFrame(const Recording& recording,
                                    const std::vector<fs::path>& images) {
  std::multimap<std::string, fs::path> by_key;
  for (const fs::path& image : images) {
    by_key.emplace(FrameKey(image), image);
  }
  std::vector<fs::path> found;
  for (const RecordedFrame& frame : recording.frames()) {
    std::string key = FrameKey(frame.name + ".png");
    if (!by_key.contains(key) && !frame.depth.empty()) {
      key = FrameKey(frame.depth);
    }
    const auto [first, last] = by_key.equal_range(key);
    if (std::distance(first, last) > 1) {
      throw InputError("{} and {} are both named after frame {}. Move one away.",
                       first->second.string(), std::next(first)->second.string(), frame.name);
    }
    found.push_back(first == last ? fs::path() : first->second);
  }
  return found;
}

std::vector<fs::path> FindLabels(const Recording& recording, const LabelOptions& options) {
  const fs::path folder = options.folder.empty()
                              ? EntryNamed(recording.path(), {"labels", "label", "masks"})
                              : options.folder;
  std::vector<fs::path> labels = ImagesIn(folder.empty() ? recording.path() : folder);
  std::error_code absent;
  if (folder.empty() || fs::equivalent(folder, recording.path(), absent)) {
    std::erase_if(labels, std::not_fn(IsNamedAsLabels));
  }
  if (labels.empty()) {
    throw InputError(
        "{} holds no label masks. Give --labels FOLDER, with files named after their frames, such "
        "as {}.png; or --hazard-free, if no frame shows a hazard.",
        (folder.empty() ? recording.path() : folder).string(), recording.frames().front().name);
  }
  return labels;
}

FrameTruth BareGround(cv::Size size, const Zone& zone) {
  FrameTruth truth{.labels = cv::Mat1b(size, kGround),
                   .target = cv::Mat1w::zeros(size),
                   .lips = cv::Mat1b::zeros(size),
                   .scored = cv::Mat1b::zeros(size)};
  truth.scored(zone.Pixels(size)) = 255;
  return truth;
}

FrameTruth ReadLabels(const fs::path& path, const LabelOptions& options, Task task,
                      const Zone& zone) {
  const cv::Mat1i image = ReadLabelImage(path, /*binary=*/options.hazard.empty());
  const cv::Mat1b ignored = PixelsWithValues(image, options.ignored);
  const cv::Mat1b hazard = options.hazard.empty() ? BinaryLabels(image, ignored, path)
                                                  : PixelsWithValues(image, options.hazard);
  FrameTruth truth = BareGround(image.size(), zone);
  truth.labels.setTo(task == Task::kStepEdge ? kRiser : kObstacle, hazard);
  truth.scored.setTo(0, ignored);
  truth.target = CutIntoStretches(hazard & truth.scored, task);
  return truth;
}

}  // namespace stepbench
