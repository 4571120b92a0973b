#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/io/recording/recording_options.h"

// A recording's images: finding them, ordering them, and telling which belong together.
namespace stepbench {

struct ListedImage {
  double time_s = 0;
  std::filesystem::path path;
};
using ImageList = std::vector<ListedImage>;

// The rows "time path" of a file such as rgb.txt, in the order of time.
[[nodiscard]] ImageList ReadImageList(const std::filesystem::path& list);

// In natural order, so 2 comes before 10. Other files, and hidden ones, are passed over. If
// there is no picture, the NumPy arrays are the images.
[[nodiscard]] std::vector<std::filesystem::path> ImagesIn(const std::filesystem::path& folder);
[[nodiscard]] std::vector<std::filesystem::path> ArraysIn(const std::filesystem::path& folder);

// The entry of a folder that has one of these lower-case names, in any case. It is empty if none.
[[nodiscard]] std::filesystem::path EntryNamed(const std::filesystem::path& folder,
                                               const std::vector<std::string>& names);

// Whether a word of the file's name is one of these.
[[nodiscard]] bool NameSays(const std::filesystem::path& path,
                            const std::vector<std::string>& words);

// What the files of one frame share: "hall_007_rgb.png" and "Hall-7-depth.TIF" give the same key.
// Keys sort in natural order.
[[nodiscard]] std::string FrameKey(const std::filesystem::path& path);

// The last whole number in the key, if it is small enough to count frames.
[[nodiscard]] std::optional<int> FrameNumber(const std::filesystem::path& path);

// For each image of one list, the index of its partner in another. None has two.
using Partners = std::vector<std::optional<std::size_t>>;

// The closest pairs are made first. Both lists are in the order of time.
[[nodiscard]] Partners PartnersByTime(const ImageList& images, const ImageList& others,
                                      double max_difference_s);
[[nodiscard]] Partners PartnersByName(const ImageList& images, const ImageList& others);

}  // namespace stepbench
