#include <algorithm>
#include <array>
#include <cstring>

#include "core/io/recording/video_decoder.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include "core/error.h"

// FFmpeg is called directly. OpenCV's reader knows no mirrored video, turns the wrong way in some
// releases, and gives a frame the time of a later packet.
namespace stepbench {
namespace {

template <typename T, void (*Free)(T**)>
using AvPointer = std::unique_ptr<T, decltype([](T* object) { Free(&object); })>;

// It takes the stored point (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y) on the screen.
using DisplayMatrix = std::array<std::int32_t, 9>;

DisplayMatrix DisplayMatrixOf(const AVStream& stream) {
#if LIBAVCODEC_VERSION_MAJOR >= 61
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const std::uint8_t* data = side != nullptr ? side->data : nullptr;
#else
  const std::uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  DisplayMatrix matrix = {1, 0, 0, 0, 1};
  if (data != nullptr) {
    std::memcpy(matrix.data(), data, sizeof(matrix));
  }
  return matrix;
}

cv::Mat3b Displayed(const cv::Mat3b& stored, const DisplayMatrix& m) {
  const bool transposed = m[0] == 0;
  cv::Mat3b shown = transposed ? cv::Mat3b(stored.t()) : stored;
  if (m[transposed ? 3 : 0] < 0) {
    cv::flip(shown, shown, 1);
  }
  if (m[transposed ? 1 : 4] < 0) {
    cv::flip(shown, shown, 0);
  }
  return shown;
}

class FfmpegDecoder final : public VideoDecoder {
 public:
  explicit FfmpegDecoder(const std::filesystem::path& path) {
    av_log_set_level(AV_LOG_QUIET);
    // FFmpeg would also play a text file, or whatever a playlist names.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "format_whitelist", "avi,m4v,matroska,mov,mpeg,mpegts,mpegvideo", 0);
    AVFormatContext* file = nullptr;
    avformat_open_input(&file, std::filesystem::absolute(path).c_str(), nullptr, &options);
    av_dict_free(&options);
    file_.reset(file);
    if (!file_ || avformat_find_stream_info(file, nullptr) < 0) {
      RefuseVideo(path);
    }
    const AVCodec* codec = nullptr;
    const int index = av_find_best_stream(file, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (index < 0) {
      RefuseVideo(path);
    }
    stream_ = file->streams[index];
    codec_.reset(avcodec_alloc_context3(codec));
    if (avcodec_parameters_to_context(codec_.get(), stream_->codecpar) < 0 ||
        avcodec_open2(codec_.get(), codec, nullptr) < 0) {
      RefuseVideo(path);
    }
    display_ = DisplayMatrixOf(*stream_);
    if ((display_[0] == 0) == (display_[1] == 0)) {
      throw InputError("{} is to be shown at a slant. Save it upright, or turned by a right angle.",
                       path.string());
    }
  }

  bool Advance() override {
    for (int status = 0; (status = avcodec_receive_frame(codec_.get(), frame_.get())) < 0;) {
      if (status == AVERROR_EOF) {
        return false;
      }
      if (av_read_frame(file_.get(), packet_.get()) < 0) {
        if (avcodec_send_packet(codec_.get(), nullptr) < 0) {
          return false;
        }
      } else if (packet_->stream_index == stream_->index) {
        avcodec_send_packet(codec_.get(), packet_.get());
      }
      av_packet_unref(packet_.get());
    }
    return true;
  }

  // Matroska states only how long it lasts.
  [[nodiscard]] int StatedCount() const override {
    const double by_length = 1.0 * file_->duration / AV_TIME_BASE / UsualPeriodS();
    return cv::saturate_cast<int>(stream_->nb_frames > 0 ? 1.0 * stream_->nb_frames
                                                         : std::clamp(by_length, 0.0, 1e9));
  }

  [[nodiscard]] std::optional<double> TimeS() const override {
    const std::int64_t ticks = frame_->best_effort_timestamp;
    return ticks == AV_NOPTS_VALUE
               ? std::nullopt
               : std::optional(1.0 * ticks * stream_->time_base.num / stream_->time_base.den);
  }

  [[nodiscard]] double UsualPeriodS() const override {
    return 1 / av_q2d(av_guess_frame_rate(file_.get(), stream_, nullptr));
  }

  [[nodiscard]] cv::Mat3b Picture() const override {
    const AVFrame& frame = *frame_;
    const std::unique_ptr<SwsContext, decltype(&sws_freeContext)> converter(
        sws_getContext(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
                       frame.width, frame.height, AV_PIX_FMT_BGR24,
                       SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, nullptr, nullptr,
                       nullptr),
        sws_freeContext);
    if (!converter) {
      return {};
    }
    const int* weights = sws_getCoefficients(frame.colorspace);
    constexpr int kUnchanged = 1 << 16;
    sws_setColorspaceDetails(converter.get(), weights, frame.color_range == AVCOL_RANGE_JPEG,
                             weights, 1, 0, kUnchanged, kUnchanged);
    // Vector code may write past the end of a row.
    cv::Mat3b padded(frame.height, cv::alignSize(frame.width + 1, 64));
    const std::array<std::uint8_t*, 4> planes = {padded.data};
    const std::array<int, 4> strides = {static_cast<int>(padded.step)};
    sws_scale(converter.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
              strides.data());
    return Displayed(padded.colRange(0, frame.width).clone(), display_);
  }

 private:
  AvPointer<AVFormatContext, avformat_close_input> file_;
  AvPointer<AVCodecContext, avcodec_free_context> codec_;
  AvPointer<AVPacket, av_packet_free> packet_{av_packet_alloc()};
  AvPointer<AVFrame, av_frame_free> frame_{av_frame_alloc()};
  AVStream* stream_ = nullptr;
  DisplayMatrix display_ = {};
};

}  // namespace

extern "C" const VideoOpener kStepbenchOpenVideo =
    [](const std::filesystem::path& path) -> std::shared_ptr<VideoDecoder> {
  return std::make_shared<FfmpegDecoder>(path);
};

}  // namespace stepbench
