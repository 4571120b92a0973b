#include "core/io/calibration/calibration_entries.h"

#include <cctype>

#include <boost/algorithm/string/case_conv.hpp>
#include <opencv2/core.hpp>
#include <yaml-cpp/yaml.h>

#include "core/error.h"
#include "core/io/table_file.h"

namespace stepbench {
namespace {

class EntryCollector {
 public:
  void Add(const YAML::Node& node, const std::string& key) {
    Count(key);
    if (node.IsMap() && !node["data"]) {
      for (const auto& child : node) {
        Add(child.second, (key.empty() ? "" : key + ".") + child.first.Scalar());
      }
    } else if (node.IsSequence() && node.size() > 0 && node[0].IsMap()) {
      for (std::size_t i = 0; i < node.size(); ++i) {
        Add(node[i], fmt::format("{}[{}]", key, i));
      }
    } else {
      const std::size_t name_at = key.rfind('.') + 1;
      CalibrationEntry entry{key.substr(0, name_at), key, PlainName(key.substr(name_at))};
      AddValues(node.IsMap() ? node["data"] : node, entry, /*depth=*/0);
      if (!entry.text.empty()) {
        entry.numbers.clear();
      }
      entries.push_back(std::move(entry));
    }
  }

  std::vector<CalibrationEntry> entries;

 private:
  // An alias lets a short file hold itself, or any number of values.
  void Count(const std::string& key) {
    if (key.size() > 500 || ++nodes_ > 1'000'000) {
      CV_Error(cv::Error::StsParseError, "it is too large or too deeply nested");
    }
  }

  void AddValues(const YAML::Node& node, CalibrationEntry& entry, int depth) {
    Count(entry.key);
    if (node.IsSequence() && depth < 4) {
      for (const YAML::Node& item : node) {
        AddValues(item, entry, depth + 1);
      }
    } else if (const std::optional<double> number = ParseNumber(node.Scalar())) {
      entry.numbers.push_back(*number);
    } else if (depth > 0 || !node.IsNull()) {
      entry.text = node.Scalar().empty() ? "..." : node.Scalar();
    }
  }

  int nodes_ = 0;
};

YAML::Node YamlOf(const cv::FileNode& source) {
  if (source.isString()) {
    return YAML::Node(source.string());
  }
  if (source.isInt() || source.isReal()) {
    return YAML::Node(fmt::to_string(source.real()));
  }
  YAML::Node node;
  for (const cv::FileNode& child : source) {
    if (source.isMap()) {
      node[child.name()] = YamlOf(child);
    } else {
      node.push_back(YamlOf(child));
    }
  }
  return node;
}

YAML::Node ParseOpenCvXml(const std::string& text) {
  // OpenCV crashes if the text ends inside a tag, so it is given a last line that is whole.
  const std::string closing = "</opencv_storage>";
  const std::size_t end = text.find(closing);
  if (end == std::string::npos) {
    CV_Error(cv::Error::StsParseError, "it is cut short");
  }
  const cv::FileStorage file(text.substr(0, end) + "\n" + closing + "\n",
                             cv::FileStorage::READ | cv::FileStorage::MEMORY);
  return YamlOf(file.root());
}

// JSON is YAML too, and so, to this parser, is what OpenCV calls YAML.
YAML::Node ParseCalibration(const std::filesystem::path& path) {
  const std::string text = ReadText(path);
  if (text.find("<opencv_storage>") != std::string::npos) {
    return ParseOpenCvXml(text);
  }
  if (text.find(':') != std::string::npos) {
    return YAML::Load(text);
  }
  YAML::Node file;
  for (const TableRow& row : ReadTable(path)) {
    for (std::size_t i = 0; i < row.fields.size(); ++i) {
      file["camera_matrix"].push_back(fmt::to_string(row.Number(i)));
    }
  }
  return file;
}

}  // namespace

std::string PlainName(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return boost::to_lower_copy(text);
}

std::vector<CalibrationEntry> ReadCalibrationEntries(const std::filesystem::path& path) {
  const auto damaged = [&](std::string_view why) {
    return InputError(
        "{} is not a calibration that can be read: {}. Give ROS, Kalibr or OpenCV YAML, OpenCV XML "
        "or Open3D JSON.",
        path.string(), why);
  };
  try {
    EntryCollector collector;
    collector.Add(ParseCalibration(path), "");
    return collector.entries;
  } catch (const YAML::Exception& error) {
    throw damaged(error.what());
  } catch (const cv::Exception& error) {
    throw damaged(error.err);
  }
}

}  // namespace stepbench
