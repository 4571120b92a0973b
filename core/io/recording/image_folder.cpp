#include "core/io/recording/image_folder.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/io/image_file.h"
#include "core/io/table_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

ImageList ListedAndPresent(const fs::path& list, std::vector<std::string>& notes) {
  if (list.empty()) {
    return {};
  }
  ImageList images = ReadImageList(list);
  const auto absent = [](const ListedImage& image) { return !fs::exists(image.path); };
  if (const auto first = std::ranges::find_if(images, absent); first != images.end()) {
    const std::string example = first->path;
    const std::size_t count = std::erase_if(images, absent);
    if (images.empty()) {
      throw InputError("none of the files in {} exists, such as {}. Give paths from its folder.",
                       list.string(), example);
    }
    notes.push_back(fmt::format("{} files in {} do not exist, such as {}.", count,
                                list.filename().string(), example));
  }
  return images;
}

ImageList Untimed(const std::vector<fs::path>& paths) {
  ImageList images;
  for (const fs::path& path : paths) {
    images.push_back({.path = path});
  }
  return images;
}

bool HoldsDepth(const fs::path& path) {
  const cv::Mat image = ReadImage(path);
  return image.depth() >= CV_32S || image.type() == CV_16UC1;
}

// Beside a recording's frames, arrays also hold such things as its poses and its calibration.
ImageList DepthArraysIn(const fs::path& folder) {
  std::vector<fs::path> arrays = ArraysIn(folder);
  std::erase_if(arrays, [](const fs::path& path) {
    const bool numbered = path.stem().string().find_first_of("0123456789") != std::string::npos;
    return IsNamedAsLabels(path) ||
           NameSays(path, {"conf", "confidence", "pose", "poses", "intrinsics", "k", "rgb", "color",
                           "colour"}) ||
           !(numbered || NameSays(path, {"depth"}));
  });
  return Untimed(arrays);
}

// Depth is often saved as an array, with a picture of it to look at.
void PreferArraysToPictures(const fs::path& folder, ImageList& depth) {
  ImageList arrays = DepthArraysIn(folder);
  if (!arrays.empty() && (depth.empty() || !HoldsDepth(depth.front().path))) {
    depth = std::move(arrays);
  }
}

// Names tell depth from colour. Where they do not, the first image with each extension does.
void SortOut(const std::vector<fs::path>& paths, ImageStreams& streams) {
  std::map<std::string, bool> depth_by_extension;
  for (const fs::path& path : paths) {
    if (IsNamedAsLabels(path) || NameSays(path, {"conf", "confidence"}) ||
        LowerExtension(path) == ".npy") {
      continue;
    }
    bool depth = NameSays(path, {"depth"});
    if (!depth) {
      const auto [known, added] = depth_by_extension.try_emplace(LowerExtension(path));
      depth = known->second = added ? HoldsDepth(path) : known->second;
    }
    (depth ? streams.depth : streams.colour).push_back({.path = path});
  }
}

// Names such as 1305031102.175304.png are seconds, and those of 19 digits are nanoseconds.
bool TakeTimesFromNames(ImageList& images) {
  for (ListedImage& image : images) {
    const std::string stem = image.path.stem();
    const std::optional<double> number = ParseNumber(stem);
    const bool seconds = stem.find('.') != std::string::npos;
    if (!number || !(seconds || stem.size() == 19)) {
      return false;
    }
    image.time_s = seconds ? *number : *number / 1e9;
  }
  std::ranges::stable_sort(images, {}, &ListedImage::time_s);
  return true;
}

// Numbered frames keep their times when one between them has been deleted.
void TakeTimesFromRate(ImageList& images, double rate_hz) {
  std::vector<int> numbers;
  for (const ListedImage& image : images) {
    numbers.push_back(FrameNumber(image.path).value_or(-1));
  }
  const bool numbered =
      std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end() &&
      std::ranges::count(numbers, -1) == 0;
  for (int i = 0; i < std::ssize(images); ++i) {
    images[i].time_s = (numbered ? numbers[i] - numbers.front() : i) / rate_hz;
  }
}

}  // namespace

bool IsNamedAsLabels(const fs::path& path) {
  return NameSays(path, {"label", "labels", "mask", "gt"});
}

ImageStreams FindImages(const fs::path& folder, std::optional<double> rate_hz) {
  ImageStreams streams;
  streams.colour = ListedAndPresent(EntryNamed(folder, {"rgb.txt"}), streams.notes);
  streams.depth = ListedAndPresent(EntryNamed(folder, {"depth.txt"}), streams.notes);
  if (!streams.colour.empty() || !streams.depth.empty()) {
    if (rate_hz) {
      throw InputError("the lists in {} give the frames' times. Leave out --rate.",
                       folder.string());
    }
    return streams;
  }
  streams.colour = Untimed(ImagesIn(EntryNamed(folder, {"rgb", "color", "colour", "images"})));
  const fs::path depth_folder = EntryNamed(folder, {"depth"});
  streams.depth = Untimed(ImagesIn(depth_folder));
  PreferArraysToPictures(depth_folder, streams.depth);
  if (streams.colour.empty() && streams.depth.empty()) {
    SortOut(ImagesIn(folder), streams);
    PreferArraysToPictures(folder, streams.depth);
  }
  if (streams.colour.empty() && streams.depth.empty()) {
    throw InputError(
        "{} holds no sequences or images. Give what `stepbench generate` wrote, a TUM RGB-D "
        "folder, a folder of images or a video.",
        folder.string());
  }
  if (rate_hz || !TakeTimesFromNames(streams.colour) || !TakeTimesFromNames(streams.depth)) {
    streams.paired_by_time = false;
    streams.timed = rate_hz.has_value();
    TakeTimesFromRate(streams.colour, rate_hz.value_or(1));
    TakeTimesFromRate(streams.depth, rate_hz.value_or(1));
  }
  return streams;
}

}  // namespace stepbench
