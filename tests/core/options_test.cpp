#include "core/config/options.h"

#include "core/os/files.h"
#include "tests/support.h"

namespace stepbench {
namespace {

double ReadHeight(std::string_view toml) {
  const Options options(Settings::FromToml(toml, "suite.toml"));
  double height_m = 0.06;
  options.Section("scene").Number("height_m", height_m, {0.002, 0.5}, "");
  options.RefuseUnknownKeys();
  return height_m;
}

TEST(Options, TakesTheUsersValueOrElseTheDefault) {
  EXPECT_EQ(ReadHeight(""), 0.06);
  EXPECT_EQ(ReadHeight("[scene]\nheight_m = 0.2"), 0.2);
  EXPECT_EQ(ReadHeight("\xEF\xBB\xBFscene.height_m = 0.2  \r\n"), 0.2);
}

TEST(Options, ErrorsNameThePlaceTheKeyAndTheRemedy) {
  EXPECT_THAT([] { ReadHeight("[scene]\nheight_m = 20"); },
              IsRefusedWith("suite.toml:2", "scene.height_m is 20", "write 0.2 for 20 cm"));
  EXPECT_THAT([] { ReadHeight("scene.height_m = \"2cm\""); }, IsRefusedWith("must be a number"));
  EXPECT_THAT([] { ReadHeight("scene.height_m = nan"); }, IsRefusedWith("must be from"));
  EXPECT_THAT([] { ReadHeight("scene.height_m = [0.1]"); }, IsRefusedWith("sweep.scene.height_m"));
  EXPECT_THAT([] { ReadHeight("\nscene.hieght_m = 0.1"); },
              IsRefusedWith("suite.toml:2", "Did you mean scene.height_m?"));
  EXPECT_THAT([] { ReadHeight("rig.height_m = 0.1"); },
              IsRefusedWith("Did you mean scene.height_m?"));
  EXPECT_THAT([] { ReadHeight("[scene"); }, IsRefusedWith("suite.toml:1", "not TOML"));
}

TEST(Options, APathIsRelativeToTheFileThatNamesIt) {
  const TemporaryFolder folder;
  WriteFile(folder / "ost.yaml", "");
  std::filesystem::path path;
  Options(Settings::FromToml("camera = 'ost.yaml'", folder / "suite.toml"))
      .Path("camera", path, "");
  EXPECT_EQ(path, folder / "ost.yaml");
}

TEST(Settings, KeepTheOrderOfTheFileAndPrintNumbersShortly) {
  const Settings settings = Settings::FromToml("z = [0.2, 1]\na = 'say \"x\"'", "s.toml");
  ASSERT_EQ(settings.all().size(), 2U);
  EXPECT_EQ(settings.all()[0].value.Toml(), "[0.2, 1]");
  EXPECT_EQ(settings.all()[1].value.Toml(), R"("say \"x\"")");
}

TEST(Settings, AnArgumentThatIsNotTomlIsText) {
  const Settings settings = Settings::FromArguments({"a=step-up", "b=3"});
  EXPECT_EQ(settings.Find("a")->value, Value{std::string("step-up")});
  EXPECT_EQ(settings.Find("b")->value, Value{3.0});
}

}  // namespace
}  // namespace stepbench
