#include "tests/fuzz/targets.h"

#include <array>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "bench/dataset/dataset.h"
#include "bench/hosts/exec/protocol.h"
#include "bench/scoring/saved_masks.h"
#include "bench/suite/suite_file.h"
#include "bench/suite/sweep.h"
#include "core/error.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/npy_file.h"
#include "core/io/recording/image_list.h"
#include "core/io/recording/pose_file.h"
#include "core/io/table_file.h"
#include "core/os/files.h"
#include "core/os/subprocess.h"
#include "detectors/ground_mask/mask_weights.h"
#include "detectors/patch_cnn/weights.h"
#include "reports/gate/baseline.h"
#include "reports/records/record.h"
#include "reports/records/run_info.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

fs::path Written(const fs::path& path, const std::string& bytes) {
  WriteFile(path, bytes);
  return path;
}

// Form feeds part the bytes into the named files. Returns the parts that are left over.
std::vector<std::string> WriteParts(const std::string& bytes, const fs::path& folder,
                                    const std::vector<fs::path>& names) {
  std::istringstream parts(bytes);
  for (const fs::path& name : names) {
    std::string part;
    std::getline(parts, part, '\f');
    WriteFile(folder / name, part);
  }
  std::vector<std::string> rest;
  for (std::string part; std::getline(parts, part, '\f');) {
    rest.push_back(part);
  }
  return rest;
}

// A made-up path could name any file of the machine. TOML can also spell a slash as an escape.
void RefusePaths(std::string_view text) {
  if (text.find_first_of("/\\") != std::string_view::npos) {
    throw InputError("the input could lead out of the scratch folder.");
  }
}

void FuzzTable(const std::string& bytes, const fs::path& scratch) {
  for (const TableRow& row : ReadTable(Written(scratch / "table.txt", bytes))) {
    for (std::size_t column = 0; column < 8; ++column) {
      std::ignore = row.Number(column);
    }
  }
}

void FuzzOdometry(const std::string& bytes, const fs::path& scratch) {
  const PoseTrack track = ReadPoseFile(Written(scratch / "odometry.csv", bytes)).track;
  std::ignore = track.At(track.StartTime() / 2 + track.EndTime() / 2);
}

void FuzzNpy(const std::string& bytes, const fs::path& /*scratch*/) {
  std::ignore = DecodeNpy(bytes, "depth.npy");
}

void FuzzImageList(const std::string& bytes, const fs::path& scratch) {
  const ImageList images = ReadImageList(Written(scratch / "rgb.txt", bytes));
  std::ignore = FrameNumber(images.front().path);
  std::ignore = PartnersByTime(images, images, kMaxTimeDifferenceS);
  std::ignore = PartnersByName(images, images);
}

void FuzzCamera(const std::string& bytes, const fs::path& scratch) {
  std::ignore = FitToImage(ReadCameraFile(Written(scratch / "camera", bytes)), {640, 480}, "");
}

// Whatever is read must also be written in a form that is read again.
void FuzzSettings(const std::string& bytes, const fs::path& /*scratch*/) {
  const Settings settings = Settings::FromToml(bytes, "suite.toml");
  for (const Setting& setting : settings.all()) {
    const std::string toml = setting.value.Toml();
    const Value again = Settings::FromArguments({"key=" + toml}).all().front().value;
    if (again.Toml() != toml && again != setting.value) {
      throw std::logic_error(toml + " is read back as " + again.Toml());
    }
  }
}

// A suite, one that it may include, and the arguments of --set.
void FuzzSuite(const std::string& bytes, const fs::path& scratch) {
  RefusePaths(bytes);
  const Settings overrides =
      Settings::FromArguments(WriteParts(bytes, scratch, {"suite.toml", "other.toml"}));
  const SettingsFile suite = OpenSettingsFile("suite.toml", scratch, BuiltInSuites(), "suite");
  for (const SettingsFile& experiment : ExpandSuite(suite, overrides)) {
    const Sweep sweep(experiment.settings);
    std::ignore = sweep.SettingsAt(sweep.Conditions().back());
    std::ignore = sweep.Toml();
  }
}

void FuzzGreeting(const std::string& bytes, const fs::path& /*scratch*/) {
  std::ignore = ParseGreeting(bytes);
}

void FuzzAnswer(const std::string& bytes, const fs::path& /*scratch*/) {
  std::ignore = ParseAnswer(bytes);
}

void FuzzRecord(const std::string& bytes, const fs::path& scratch) {
  WriteFile(scratch / "records/e00-d00-c000-t0000.json", bytes);
  std::ignore = LoadRecords(scratch);
}

void FuzzRunInfo(const std::string& bytes, const fs::path& scratch) {
  WriteParts(bytes, scratch, {kRunInfoFile, kIdentityFile});
  std::ignore = LoadRunInfo(scratch);
  std::ignore = LoadIdentities(scratch);
}

void FuzzMasks(const std::string& bytes, const fs::path& scratch) {
  WriteFile(scratch / "masks/e00-d00-c000-t0000.json", bytes);
  for (const auto& [index, mask] : LoadMasks(scratch, {}, 0)) {
    std::ignore = mask.Unpack();
  }
}

void FuzzBaseline(const std::string& bytes, const fs::path& scratch) {
  std::ignore = ReadRunOrBaseline(Written(scratch / "baseline.json", bytes));
}

void FuzzPatchWeights(const std::string& bytes, const fs::path& /*scratch*/) {
  std::ignore = Weights::Parse(bytes, "weights");
}

void FuzzMaskWeights(const std::string& bytes, const fs::path& /*scratch*/) {
  std::ignore = MaskWeights::Parse(bytes, "weights");
}

void FuzzSequence(const std::string& bytes, const fs::path& scratch) {
  WriteParts(bytes, scratch,
             {"sequence.json", "truth/trial.json", "camera.yaml", "rgb.txt", "depth.txt",
              "odometry.txt", "gravity.txt"});
  std::ignore = ReadTrialSpec(scratch);
  std::ignore = SavedSequence(scratch).Truth();
}

}  // namespace

bool FuzzTarget::Accepts(const std::string& bytes, const fs::path& scratch) const {
  try {
    parse(bytes, scratch);
    return true;
  } catch (const InputError&) {
    return false;
  } catch (const SubprocessError&) {
    return false;
  }
}

std::span<const FuzzTarget> FuzzTargets() {
  static constexpr auto kTargets = std::to_array<FuzzTarget>({
      {"answer", FuzzAnswer},
      {"baseline", FuzzBaseline},
      {"camera", FuzzCamera},
      {"greeting", FuzzGreeting},
      {"image-list", FuzzImageList},
      {"mask-weights", FuzzMaskWeights},
      {"masks", FuzzMasks},
      {"npy", FuzzNpy},
      {"odometry", FuzzOdometry},
      {"patch-weights", FuzzPatchWeights},
      {"record", FuzzRecord},
      {"run-info", FuzzRunInfo},
      {"sequence", FuzzSequence},
      {"settings", FuzzSettings},
      {"suite", FuzzSuite},
      {"table", FuzzTable},
  });
  return kTargets;
}

}  // namespace stepbench
