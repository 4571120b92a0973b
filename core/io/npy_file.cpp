#include "core/io/npy_file.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <map>
#include <regex>
#include <sstream>

#include <Eigen/Core>

#include "core/error.h"

namespace stepbench {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

struct NpyHeader {
  std::string type;  // Such as "<f4": byte order, kind and size.
  bool by_columns = false;
  std::vector<int> shape;
};

// Takes the header, a Python dictionary with its keys in order, off the front of `bytes`.
NpyHeader TakeNpyHeader(std::string_view& bytes, const std::string& source) {
  static const std::regex dictionary(
      R"(\{'descr': ?(?:'(.{1,8})'|\[.*\]), ?'fortran_order': ?(True|False), ?'shape': ?\(([\d, ]*)\),? ?\} *\n)");
  const std::string start(bytes.substr(0, 1024));
  std::smatch match;
  if (!std::regex_search(start, match, dictionary)) {
    throw InputError("{} has a damaged header. Save it again with numpy.save.", source);
  }
  bytes.remove_prefix(match.position() + match.length());
  NpyHeader header{match[1].matched ? match.str(1) : "record", match[2] == "True"};
  std::istringstream sides(match.str(3));
  for (int side = 0; sides >> side; sides.ignore()) {
    header.shape.push_back(side);
  }
  return header;
}

template <typename Stored, typename Pixel>
cv::Mat PixelsOf(std::string_view bytes, cv::Size size, bool swapped) {
  cv::Mat_<Pixel> image(size);
  for (Pixel& pixel : image) {
    std::array<char, sizeof(Stored)> raw = {};
    bytes.remove_prefix(bytes.copy(raw.data(), raw.size()));
    if (swapped) {
      std::ranges::reverse(raw);
    }
    const auto value = static_cast<double>(std::bit_cast<Stored>(raw));
    pixel = static_cast<Pixel>(std::clamp<double>(value, std::numeric_limits<Pixel>::lowest(),
                                                  std::numeric_limits<Pixel>::max()));
  }
  return image;
}

using PixelReader = cv::Mat (*)(std::string_view, cv::Size, bool);

PixelReader ReaderOfType(const std::string& type, const std::string& source) {
  static const std::map<std::string, PixelReader> readers = {
      {"b1", PixelsOf<std::uint8_t, uchar>},   {"u1", PixelsOf<std::uint8_t, uchar>},
      {"u2", PixelsOf<std::uint16_t, ushort>}, {"u4", PixelsOf<std::uint32_t, int>},
      {"u8", PixelsOf<std::uint64_t, int>},    {"i1", PixelsOf<std::int8_t, int>},
      {"i2", PixelsOf<std::int16_t, int>},     {"i4", PixelsOf<std::int32_t, int>},
      {"i8", PixelsOf<std::int64_t, int>},     {"f2", PixelsOf<Eigen::half, float>},
      {"f4", PixelsOf<float, float>},          {"f8", PixelsOf<double, float>}};
  const auto reader = readers.find(type.empty() ? "" : type.substr(1));
  if (reader == readers.end()) {
    throw InputError("{} has the dtype {}, but must hold integers or reals. Save it as float32.",
                     source, type);
  }
  return reader->second;
}

cv::Mat ArrayOf(const NpyHeader& header, const std::vector<int>& sides, std::string_view bytes,
                const std::string& source) {
  const PixelReader read = ReaderOfType(header.type, source);
  const cv::Size size =
      header.by_columns ? cv::Size(sides[0], sides[1]) : cv::Size(sides[1], sides[0]);
  if (1.0 * size.width * size.height * (header.type.back() - '0') != 1.0 * bytes.size()) {
    throw InputError("{} has {} bytes of data, which is not what its shape needs. Save it again.",
                     source, bytes.size());
  }
  const bool swapped = header.type.starts_with(std::endian::native == std::endian::big ? '<' : '>');
  const cv::Mat image = read(bytes, size, swapped);
  return header.by_columns ? cv::Mat(image.t()) : image;
}

}  // namespace

bool IsNpy(std::string_view bytes) { return bytes.starts_with(kNpyMagic); }

cv::Mat DecodeNpy(std::string_view bytes, const std::string& source) {
  const NpyHeader header = TakeNpyHeader(bytes, source);
  std::vector<int> sides = header.shape;
  std::erase(sides, 1);
  if (sides.size() != 2 || std::ranges::min(sides) < 1) {
    throw InputError(
        "{} has the shape ({}), but must be one image of (height, width). Save each frame in a "
        "file of its own, with one channel.",
        source, fmt::join(header.shape, ", "));
  }
  return ArrayOf(header, sides, bytes, source);
}

cv::Mat DecodeNpyTable(std::string_view bytes, const std::string& source) {
  const NpyHeader header = TakeNpyHeader(bytes, source);
  if (std::ranges::count(header.shape, 0) > 0) {
    return {};
  }
  if (header.shape.size() != 2) {
    throw InputError("{} has the shape ({}), but must have rows and columns.", source,
                     fmt::join(header.shape, ", "));
  }
  return ArrayOf(header, header.shape, bytes, source);
}

}  // namespace stepbench
