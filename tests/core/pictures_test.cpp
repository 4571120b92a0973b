#include <opencv2/videoio.hpp>
#include <png.h>

extern "C" {
#include <libavformat/avformat.h>
}

#include "core/io/image_file.h"
#include "core/io/recording/label_image.h"
#include "core/io/recording/recording.h"
#include "core/os/files.h"
#include "tests/support.h"

namespace stepbench {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

class Pictures : public testing::Test {
 protected:
  // 64 by 32, and white in its top left quarter.
  static cv::Mat3b Flag() {
    cv::Mat3b flag = cv::Mat3b::zeros(32, 64);
    flag(cv::Rect(0, 0, 32, 16)) = cv::Vec3b::all(255);
    return flag;
  }

  static std::string Look(const cv::Mat3b& picture) {
    const bool left = picture(2, 2)[0] > 128 || picture(picture.rows - 3, 2)[0] > 128;
    const bool top = picture(2, 2)[0] > 128 || picture(2, picture.cols - 3)[0] > 128;
    return fmt::format("{} {} {}", picture.cols > picture.rows ? "wide" : "tall",
                       top ? "top" : "bottom", left ? "left" : "right");
  }

  static std::string JpegWithOrientation(char orientation) {
    std::string exif(
        "\xff\xe1\0\x22"
        "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0?\0\0\0\0\0\0\0",
        36);
    exif[exif.find('?')] = orientation;
    return EncodeImage(".jpg", Flag()).insert(2, exif);
  }

  std::filesystem::path Video(const std::string& name, int frames) {
    cv::VideoWriter video(folder / name, cv::CAP_FFMPEG,
                          cv::VideoWriter::fourcc('m', 'p', '4', 'v'), 10, Flag().size());
    for (int i = 0; i < frames; ++i) {
      video.write(Flag());
    }
    return folder / name;
  }

  // The same frames at other times.
  std::filesystem::path Retimed(const std::string& name, const std::vector<int>& times_ms) {
    AVFormatContext* in = nullptr;
    AVFormatContext* out = nullptr;
    const std::filesystem::path path = folder / name;
    avformat_open_input(&in, Video("even.mp4", times_ms.size()).c_str(), nullptr, nullptr);
    avformat_find_stream_info(in, nullptr);
    avformat_alloc_output_context2(&out, nullptr, nullptr, path.c_str());
    AVStream* stream = avformat_new_stream(out, nullptr);
    avcodec_parameters_copy(stream->codecpar, in->streams[0]->codecpar);
    stream->codecpar->codec_tag = 0;
    avio_open(&out->pb, path.c_str(), AVIO_FLAG_WRITE);
    EXPECT_GE(avformat_write_header(out, nullptr), 0);
    AVPacket* packet = av_packet_alloc();
    for (const int time_ms : times_ms) {
      av_read_frame(in, packet);
      packet->pts = packet->dts = av_rescale_q(time_ms, {1, 1000}, stream->time_base);
      packet->duration = av_rescale_q(50, {1, 1000}, stream->time_base);
      av_interleaved_write_frame(out, packet);
    }
    av_write_trailer(out);
    av_packet_free(&packet);
    avio_closep(&out->pb);
    avformat_free_context(out);
    avformat_close_input(&in);
    return path;
  }

  std::filesystem::path Npy(const std::string& name, std::string_view type, std::string_view shape,
                            std::string_view data, bool by_columns = false) {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type,
                    by_columns ? "True" : "False", shape);
    WriteFile(folder / name, fmt::format("\x93NUMPY\x01{0}{1}{0}{2}{3}", '\0',
                                         static_cast<char>(header.size()), header, data));
    return folder / name;
  }

  template <typename T>
  static std::string BytesOf(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), sizeof(T) * values.size()};
  }

  std::vector<int> Labels(const cv::Mat& image, bool binary) {
    WriteImage(folder / "l.png", image);
    return ReadLabelImage(folder / "l.png", binary).reshape(1, 1);
  }

  std::vector<int> PaletteLabels(const std::vector<uchar>& indices,
                                 const std::vector<cv::Vec3b>& rgb, bool binary) {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(indices.size()),
                  .height = 1,
                  .format = PNG_FORMAT_RGB_COLORMAP,
                  .colormap_entries = static_cast<png_uint_32>(rgb.size())};
    png_image_write_to_file(&png, (folder / "l.png").c_str(), 0, indices.data(), 0, rgb.data());
    return ReadLabelImage(folder / "l.png", binary).reshape(1, 1);
  }

  TemporaryFolder folder;
};

TEST_F(Pictures, EveryExifOrientationIsShownAsAViewerShowsIt) {
  char orientation = 0;
  for (const char* look :
       {"wide top left", "wide top right", "wide bottom right", "wide bottom left", "tall top left",
        "tall top right", "tall bottom right", "tall bottom left"}) {
    WriteFile(folder / "0.jpg", JpegWithOrientation(++orientation));
    EXPECT_EQ(Look(Recording(folder.path(), {}).ReadColour(0)), look);
  }
}

TEST_F(Pictures, APictureIsNotTurnedAwayFromItsDepth) {
  WriteFile(folder / "rgb/0.jpg", JpegWithOrientation(6));
  WriteImage(folder / "depth/0.png", cv::Mat1w::ones(16, 32));
  EXPECT_EQ(Look(Recording(folder.path(), {}).ReadColour(0)), "wide top left");
  WriteImage(folder / "depth/0.png", cv::Mat1w::ones(32, 16));
  EXPECT_EQ(Look(Recording(folder.path(), {}).ReadColour(0)), "tall top right");
}

TEST_F(Pictures, AVideoIsTurnedAndMirroredAsItsTrackSays) {
  for (const auto& [matrix, look] : std::vector<std::pair<std::array<int, 4>, std::string>>{
           {{1, 0, 0, 1}, "wide top left"},
           {{-1, 0, 0, -1}, "wide bottom right"},
           {{0, 1, -1, 0}, "tall top right"},
           {{0, -1, 1, 0}, "tall bottom left"},
           {{-1, 0, 0, 1}, "wide top right"},
           {{0, 1, 1, 0}, "tall top left"}}) {
    std::string bytes = ReadFile(Video("v.mp4", 2));
    for (int i = 0; i < 4; ++i) {  // Big-endian 16.16 numbers, in a 3x3 matrix.
      const std::size_t at = bytes.rfind("tkhd") + 44 + 4 * (i + i / 2);
      bytes[at] = matrix[i] < 0 ? '\xff' : '\0';
      bytes[at + 1] = static_cast<char>(matrix[i]);
    }
    WriteFile(folder / "v.mp4", bytes);
    EXPECT_EQ(Look(VideoFile(folder / "v.mp4").Read(1)), look);
  }
}

TEST_F(Pictures, EveryFrameOfAVideoHasItsOwnTimeFromZero) {
  const std::vector<double> times_s = {0, 0.1, 0.35, 0.4, 0.9};
  EXPECT_THAT(VideoFile(Retimed("late.mkv", {500, 600, 850, 900, 1400})).Times(),
              Pointwise(DoubleNear(1e-6), times_s));
  EXPECT_THAT(VideoFile(Retimed("uneven.mp4", {0, 100, 350, 400, 900})).Times(),
              Pointwise(DoubleNear(1e-6), times_s));
}

TEST_F(Pictures, NumPyDepthIsTheSameInAnyTypeShapeAndOrder) {
  const std::vector<double> metres = {0.5, 1, 1.5, 2, 0, 3};
  for (const auto& [path, units_per_m] : std::vector<std::pair<std::filesystem::path, double>>{
           {Npy("a.npy", "<f8", "(2, 3)", BytesOf(metres)), 1},
           {Npy("b.npy", "<f4", "(1, 2, 3)", BytesOf<float>({0.5, 1, 1.5, 2, NAN, 3})), 1},
           {Npy("c.npy", "<f2", "(2, 3, 1)",
                BytesOf<ushort>({0x3800, 0x3c00, 0x3e00, 0x4000, 0x7c00, 0x4200})),
            1},
           {Npy("d.npy", "<i8", "(2, 3)", BytesOf<std::int64_t>({50, 200, 100, -1, 150, 300}),
                true),
            100},
           {Npy("e.npy", ">u2", "(2, 3)",
                BytesOf<ushort>({0x100, 0x200, 0x300, 0x400, 0xffff, 0x600})),
            2}}) {
    const cv::Mat1f depth_m = ReadDepthImage(path, units_per_m).Metres();
    EXPECT_EQ(depth_m.size(), cv::Size(3, 2));
    EXPECT_THAT(std::vector<double>(depth_m.begin(), depth_m.end()),
                Pointwise(DoubleNear(1e-6), metres))
        << path;
  }
}

TEST_F(Pictures, AnArrayThatIsNotOneImageIsRefused) {
  const std::string data(16, '\0');
  EXPECT_THAT([&] { return ReadImage(Npy("a.npy", "<u2", "(2, 2, 2)", data)); },
              IsRefusedWith("(2, 2, 2)"));
  EXPECT_THAT([&] { return ReadImage(Npy("a.npy", "<u2", "(8,)", data)); }, IsRefusedWith("(8)"));
  EXPECT_THAT([&] { return ReadImage(Npy("a.npy", "<f8", "(2, 2)", data)); },
              IsRefusedWith("16 bytes"));
  EXPECT_THAT([&] { return ReadImage(Npy("a.npy", "|O", "(2, 2)", data)); },
              IsRefusedWith("dtype"));
}

TEST_F(Pictures, ArraysAreTheDepthBesidePicturesOfIt) {
  for (const char* name : {"0.png", "0_depth.png"}) {
    WriteImage(folder / name, Flag());
  }
  for (const char* name : {"0.npy", "poses.npy", "camera_matrix.npy"}) {
    Npy(name, "<f4", "(2, 2)", std::string(16, '\0'));
  }
  const Recording recording(folder.path(), {});
  ASSERT_EQ(recording.frames().size(), 1U);
  EXPECT_EQ(recording.frames()[0].depth.filename(), "0.npy");
}

TEST_F(Pictures, PaintOnATransparentSheetIsTheHazard) {
  using Pixels = std::vector<cv::Vec4b>;
  for (const cv::Vec4b& paint : Pixels{{0, 0, 0, 255}, {0, 0, 255, 100}, {90, 90, 90, 255}}) {
    EXPECT_THAT(Labels(cv::Mat(Pixels{{255, 255, 255, 0}, paint}, true), true),
                ElementsAre(0, 255));
  }
  const cv::Mat classes(Pixels{{9, 9, 9, 0}, {0, 0, 0, 255}, {2, 2, 2, 255}}, true);
  EXPECT_THAT(Labels(classes, false), ElementsAre(0, 0, 2));
  EXPECT_THAT(Labels(cv::Mat(Pixels{{0, 0, 0, 255}, {255, 255, 255, 255}}, true), true),
              ElementsAre(0, 255));
}

TEST_F(Pictures, APalettesIndicesAreTheLabels) {
  EXPECT_THAT(PaletteLabels({0, 2, 1}, {{0, 0, 0}, {128, 0, 0}, {0, 128, 0}}, false),
              ElementsAre(0, 2, 1));
  EXPECT_THAT(PaletteLabels({0, 1}, {{255, 0, 0}, {0, 0, 0}}, true), ElementsAre(1, 0));
  EXPECT_THAT(PaletteLabels({0, 1}, {{255, 255, 255}, {0, 0, 0}}, true), ElementsAre(255, 0));
}

}  // namespace
}  // namespace stepbench
