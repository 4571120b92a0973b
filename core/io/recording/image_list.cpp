#include "core/io/recording/image_list.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <boost/algorithm/string/case_conv.hpp>

#include "core/error.h"
#include "core/io/table_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

bool IsDigitOfName(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

// Runs of digits and runs of letters, in lower case.
std::vector<std::string> WordsOfName(const fs::path& path) {
  std::vector<std::string> words;
  bool parted = true;
  for (const char letter : boost::to_lower_copy(path.stem().string())) {
    if (std::string_view(" _-.").find(letter) != std::string_view::npos) {
      parted = true;
      continue;
    }
    if (std::exchange(parted, false) ||
        IsDigitOfName(letter) != IsDigitOfName(words.back().back())) {
      words.emplace_back();
    }
    words.back() += letter;
  }
  return words;
}

std::vector<fs::path> EntriesOf(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
  std::ranges::sort(entries);
  return entries;
}

std::vector<fs::path> FilesByKey(const fs::path& folder, const std::set<std::string>& extensions) {
  std::multimap<std::string, fs::path> by_key;
  for (const fs::path& path : EntriesOf(folder)) {
    if (extensions.contains(LowerExtension(path)) && !path.filename().string().starts_with('.')) {
      by_key.emplace(FrameKey(path), path);
    }
  }
  std::vector<fs::path> files;
  for (const auto& [key, path] : by_key) {
    files.push_back(path);
  }
  return files;
}

}  // namespace

ImageList ReadImageList(const fs::path& list) {
  std::map<double, fs::path> paths;
  for (TableRow& row : ReadTable(list)) {
    std::ignore = row.Text(1);
    std::ranges::replace(row.rest, '\\', '/');
    const fs::path path = list.parent_path() / row.rest;
    if (const auto earlier = paths.emplace(row.Number(0), path).first; earlier->second != path) {
      throw InputError("{}: the time {} is also that of {}. Save the times with more digits.",
                       row.place, row.Text(0), earlier->second.string());
    }
  }
  if (paths.empty()) {
    throw InputError("{} lists no frames. Give it a row for each: the time, then the file.",
                     list.string());
  }
  ImageList images;
  for (const auto& [time_s, path] : paths) {
    images.push_back({time_s, path});
  }
  return images;
}

std::vector<fs::path> ImagesIn(const fs::path& folder) {
  std::vector<fs::path> images = FilesByKey(
      folder,
      {".bmp", ".exr", ".jpeg", ".jpg", ".pfm", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"});
  return images.empty() ? ArraysIn(folder) : images;
}

std::vector<fs::path> ArraysIn(const fs::path& folder) { return FilesByKey(folder, {".npy"}); }

fs::path EntryNamed(const fs::path& folder, const std::vector<std::string>& names) {
  for (const fs::path& entry : EntriesOf(folder)) {
    if (std::ranges::count(names, boost::to_lower_copy(entry.filename().string())) > 0) {
      return entry;
    }
  }
  return {};
}

bool NameSays(const fs::path& path, const std::vector<std::string>& words) {
  const std::vector<std::string> own = WordsOfName(path);
  return std::ranges::find_first_of(own, words) != own.end();
}

std::string FrameKey(const fs::path& path) {
  static const std::set<std::string> kinds = {"color", "colour", "depth",  "frame", "gt",  "image",
                                              "img",   "label",  "labels", "mask",  "raw", "rgb"};
  const std::vector<std::string> words = WordsOfName(path);
  std::string key;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "u" && i + 1 < words.size() && words[i + 1] == "16") {
      ++i;
    } else if (!kinds.contains(words[i])) {
      key += IsDigitOfName(words[i].front()) ? fmt::format(" {:0>24}", words[i]) : " " + words[i];
    }
  }
  return key;
}

std::optional<int> FrameNumber(const fs::path& path) {
  const std::string key = FrameKey(path);
  const std::optional<double> number = ParseNumber(key.substr(key.rfind(' ') + 1));
  return number && *number < 1e8 ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

Partners PartnersByTime(const ImageList& images, const ImageList& others, double max_difference_s) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> candidates;
  for (std::size_t i = 0; i < images.size(); ++i) {
    const double time_s = images[i].time_s;
    for (auto other =
             std::ranges::lower_bound(others, time_s - max_difference_s, {}, &ListedImage::time_s);
         other != others.end() && other->time_s <= time_s + max_difference_s; ++other) {
      candidates.emplace_back(std::abs(other->time_s - time_s), i, other - others.begin());
    }
  }
  std::ranges::sort(candidates);
  Partners partners(images.size());
  std::set<std::size_t> taken;
  for (const auto& [difference_s, image, other] : candidates) {
    if (!partners[image] && taken.insert(other).second) {
      partners[image] = other;
    }
  }
  return partners;
}

Partners PartnersByName(const ImageList& images, const ImageList& others) {
  if (images.size() == 1 && others.size() == 1 && !FrameNumber(others.front().path)) {
    return {std::size_t{0}};  // Such as image.jpg and arkit_depth.png.
  }
  std::map<std::string, std::size_t> by_key;
  for (std::size_t i = 0; i < others.size(); ++i) {
    const auto [earlier, added] = by_key.emplace(FrameKey(others[i].path), i);
    if (!added) {
      throw InputError("{} and {} are named as the same frame. Move one away.",
                       others[earlier->second].path.string(), others[i].path.string());
    }
  }
  Partners partners;
  for (const ListedImage& image : images) {
    const auto found = by_key.extract(FrameKey(image.path));
    partners.push_back(found.empty() ? std::nullopt : std::optional(found.mapped()));
  }
  return partners;
}

}  // namespace stepbench
