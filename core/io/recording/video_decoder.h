#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <opencv2/core.hpp>

#include "core/error.h"

namespace stepbench {

// One pass through a video. FFmpeg does it, in a module.
class VideoDecoder {
 public:
  virtual ~VideoDecoder() = default;

  // False after the last frame. A packet that cannot be decoded is passed over.
  virtual bool Advance() = 0;
  [[nodiscard]] virtual int StatedCount() const = 0;
  [[nodiscard]] virtual double UsualPeriodS() const = 0;
  [[nodiscard]] virtual std::optional<double> TimeS() const = 0;
  [[nodiscard]] virtual cv::Mat3b Picture() const = 0;  // Empty if it cannot be converted.
};

using VideoOpener = std::shared_ptr<VideoDecoder> (*)(const std::filesystem::path&);

[[noreturn]] inline void RefuseVideo(const std::filesystem::path& path) {
  throw InputError("{} is damaged, or its codec is unknown. Save it again as H.264 or FFV1.",
                   path.string());
}

}  // namespace stepbench
