#include "core/io/recording/recording.h"

#include <limits>

#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/recording/image_list.h"
#include "core/io/recording/pose_file.h"
#include "core/os/files.h"
#include "core/pose.h"
#include "core/units.h"
#include "tests/support.h"

namespace stepbench {
namespace {

class UsersFiles : public testing::Test {
 protected:
  std::filesystem::path Saved(const std::string& name, std::string_view text) {
    WriteFile(folder / name, text);
    return folder / name;
  }

  TemporaryFolder folder;
};

TEST_F(UsersFiles, PosesAreTheSameHoweverTheyAreSaved) {
  for (const char* text : {
           "time,x,y,yaw\n1,0,0,0\n2,1.5,0.5,1.5707963268\n",
           "\xef\xbb\xbftime,x,y,yaw\r\n\r\n1,0,0,0 \r\n2, +1.5, 0.5, 1.5707963268,\r\n,,,\r\n",
           "To the door\nYaw (deg);time_ms;x [mm];Y_cm;note\n0;1000;0;0;\n90,0;2000;1500;50;a",
           "time (s)\tx (m)\ty (m)\tyaw (deg)\r1\t0\t0\t0\r2\t1,5\t0,5\t90\r",
           "\"t\",\"x\",\"y\",\"theta\"\n\"2\",\"1.5\",\"0.5\",\"1.5707963268\"\n1,0,0,0\n",
           "# poses: time tx ty tz qx qy qz qw\n1 0 0 0 0 0 0 1\n2  1.5 .5 0 0 0 .7071 .7071 # end",
           "#time,x,y,z,qw,qx,qy,qz\n1,0,0,0,1,0,0,0\n2,1.5,.5,0,.7071,0,0,.7071",
           "# columns are time tx ty tz qw qx qy qz\n1 0 0 0 1 0 0 0\n2 1.5 .5 0 .7071 0 0 .7071",
           "# one two three four five six seven eight\n1 0 0 0 0 0 0 1\n2 1.5 .5 0 0 0 .7071 .7071",
           "#timestamp [us], p_RS_R_x [m], p_RS_R_y [m], q_RS_w [], q_RS_z [], v_RS_R_x [m s^-1]\n"
           "1000000,0,0,1,0,9\n2000000,1.5,.5,.7071,.7071,9",
           "%time,field.header.stamp,field.header.frame_id,field.pose.position.x,field.pose."
           "position.y,"
           "field.pose.orientation.z,field.pose.orientation.w,field.twist.twist.linear.x\n"
           "7,1000000000,odom,0,0,0,1,9\n8,2000000000,odom,1.5,.5,.7071,.7071,9",
           "Time,header.stamp.secs,header.stamp.nsecs,/base/pose/position/x,/base/pose/position/"
           "y,theta\n"
           "7,1,250000000,.375,.125,0.3926990817\n8,2,0,1.5,.5,1.5707963268",
           "Time,PosX,y_pos,Heading\nms,mm,cm,deg\n1000,0,0,0\n2000,1500,50,90",
       }) {
    const PlanarPose pose = PlanarPose::Of(ReadPoseFile(Saved("p", text)).track.At(1.5).value());
    EXPECT_NEAR(pose.x_m, 0.75, 1e-9) << text;
    EXPECT_NEAR(pose.y_m, 0.25, 1e-9) << text;
    EXPECT_NEAR(pose.yaw_rad, kPi / 4, 1e-9) << text;
  }
}

TEST_F(UsersFiles, AmbiguousPosesAreRefused) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,0,0,0", "no header"},
           {"time,x,y,yaw\n1,0,0,90", "yaw_deg"},
           {"time,x_ft,y_ft,yaw\n1,0,0,0", "cm, mm"},
           {"time,x,y,yaw\n1,0,5,0,5,0", "decimals"},
           {"time,x,y,yaw\n1,0,,0", "p:2: field 3"},
           {"time,x,y,yaw\n#DIV/0!,0,0,0\n2,0,0,0", "p:2: field 1"},
           {"1 0 0 0 0 0 0 0", "quaternion"},
           {"time,x,y,z,q0,q1,q2,q3\n1,0,0,0,1,0,0,0", "q0, q1"},
           {"a b c d e f g h\n1 0 0 0 1 0 0 0", "not understood"},
           {"time,position_x_ft,position_y_ft,yaw\n1,0,0,0", "position_x_ft"},
           {"time,x,y,yaw,tx\n1,0,0,0,0", "two columns"},
           {"time,x,y,yaw\n1712350000000,0,0,0", "time_ms"},
           {std::string("\xff\xfet\0", 4), "UTF-8"}}) {
    const auto path = Saved("p", text);
    EXPECT_THAT([&] { return ReadPoseFile(path); }, IsRefusedWith(cause));
  }
}

TEST_F(UsersFiles, PosesTurnTheShortWayAndAreNeverInvented) {
  const PoseTrack track =
      ReadPoseFile(Saved("p", "t,x,y,yaw_deg\n0,0,0,170\n.1,0,0,-170\n.2,0,0,0\n.3,0,0,0\n9,0,0,0"))
          .track;
  EXPECT_NEAR(std::abs(PlanarPose::Of(track.At(0.05).value()).yaw_rad), kPi, 1e-9);
  EXPECT_TRUE(track.At(9));
  for (const double time_s : {-0.001, 5.0, 9.001}) {
    EXPECT_FALSE(track.At(time_s)) << time_s;
  }
}

TEST_F(UsersFiles, ListedPathsMayHoldSpacesAndAccents) {
  for (const char* text :
       {"1.5 my rgb/é  1.PNG \r\n", "\xef\xbb\xbftimestamp,filename\n1.5,\"my rgb/é  1.PNG\"\n\n",
        "1,5;my rgb\\é  1.PNG;"}) {
    const ImageList list = ReadImageList(Saved("rgb.txt", text));
    ASSERT_EQ(list.size(), 1U);
    EXPECT_EQ(list[0].time_s, 1.5);
    EXPECT_EQ(list[0].path, folder / "my rgb/é  1.PNG");
  }
}

TEST_F(UsersFiles, ImagesPairByNameInNaturalOrder) {
  for (const char* name : {"RGB/f10.PNG", "RGB/f2.jpg", "RGB/f1.png", "RGB/._f1.png",
                           "RGB/Thumbs.db", "depth/f01_depth.tif", "depth/f10_depth.tif"}) {
    Saved(name, "");
  }
  const Recording recording(folder.path(), {.rate_hz = 10});
  const std::vector<RecordedFrame>& frames = recording.frames();
  ASSERT_EQ(frames.size(), 3U);
  EXPECT_EQ(frames[0].depth.filename(), "f01_depth.tif");
  EXPECT_TRUE(frames[1].depth.empty());
  EXPECT_EQ(frames[2].depth.filename(), "f10_depth.tif");
  EXPECT_DOUBLE_EQ(frames[2].time_s, 0.9);
  EXPECT_THAT(recording.notes().at(0), testing::HasSubstr("1 of 3 colour"));
}

TEST_F(UsersFiles, TheClosestTimesPairAndNoImageTwice) {
  EXPECT_EQ(PartnersByTime({{0}, {0.015}, {0.1}, {0.2}}, {{0.01}, {0.13}, {0.19}}, 0.02),
            Partners({std::nullopt, 0, std::nullopt, 2}));
}

TEST_F(UsersFiles, FloatDepthIsInvalidWhereItDoesNotFit) {
  using Limits = std::numeric_limits<float>;
  const cv::Mat1f depth_m({1, 6}, {1.25F, Limits::quiet_NaN(), Limits::infinity(), -1, 14, 1e10F});
  WriteImage(folder / "d.TIFF", depth_m);
  const cv::Mat1f read_m = ReadDepthImage(folder / "d.TIFF", 1).Metres();
  EXPECT_THAT(std::vector(read_m.begin(), read_m.end()),
              testing::ElementsAre(testing::FloatEq(1.25), 0, 0, 0, 0, 0));
}

TEST_F(UsersFiles, ACalibrationMayComeFromWindows) {
  for (const char* text : {"\xef\xbb\xbf"
                           "500;0;320\r\n0;510;240\r\n0;0;1\r\n",
                           "\xef\xbb\xbf%YAML:1.0\r\n---\r\ncamera_matrix:\r\n"
                           "  data: [500., 0, 320, 0, 510, 240, 0, 0, 1] \r\n"}) {
    EXPECT_EQ(ReadCameraFile(Saved("c", text)), Intrinsics(0, 0, 500, 510, 320, 240));
  }
  const auto sized = Saved(
      "c", "image_width: 640.0\rimage_height: 480.0\rcamera_matrix: [5, 0, 3, 0, 5, 2, 0, 0, 1]");
  EXPECT_EQ(ReadCameraFile(sized).Size(), cv::Size(640, 480));
}

TEST_F(UsersFiles, TheListsOfTumFreiburg1XyzAreRead) {
  const std::filesystem::path tum = PublicData("formats/tum");
  SKIP_WITHOUT(tum);
  const Partners partners = PartnersByTime(ReadImageList(tum / "user-edited/rgb.txt"),
                                           ReadImageList(tum / "depth.txt"), kMaxTimeDifferenceS);
  EXPECT_EQ(std::ssize(partners) - std::ranges::count(partners, std::optional<std::size_t>()), 792);
  EXPECT_EQ(ReadPoseFile(tum / "groundtruth.txt").track.samples().size(), 3000U);
}

}  // namespace
}  // namespace stepbench
