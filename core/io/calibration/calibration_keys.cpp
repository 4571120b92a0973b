#include "core/io/calibration/calibration_keys.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.h"

namespace stepbench {
namespace {

using Numbers = std::vector<double>;
using PlainNames = std::set<std::string>;

bool AnyIsNonZero(std::span<const double> numbers) {
  return std::ranges::any_of(numbers, [](double number) { return number != 0; });
}

// Hands out the entries by name, and remembers which nobody asked for.
class CalibrationKeys {
 public:
  CalibrationKeys(std::vector<CalibrationEntry> entries, std::string source)
      : left_(std::move(entries)), source_(std::move(source)) {}

  // Of the keys with these names, the one that is there. Several must agree.
  std::optional<CalibrationEntry> Take(const PlainNames& names, std::string_view section = {}) {
    std::optional<CalibrationEntry> found;
    std::erase_if(left_, [&](const CalibrationEntry& entry) {
      if (!names.contains(entry.name) || !(section.empty() || entry.section.ends_with(section))) {
        return false;
      }
      if (found && (found->numbers != entry.numbers || found->text != entry.text)) {
        Refuse(
            fmt::format("has both {} and {}, which differ. Keep only the camera that took the "
                        "images, and one key for each thing",
                        found->key, entry.key));
      }
      found = entry;
      return true;
    });
    return found;
  }

  Numbers TakeNumbers(const PlainNames& names, std::string_view section = {}) {
    const std::optional<CalibrationEntry> entry = Take(names, section);
    if (entry && !entry->text.empty()) {
      Refuse(fmt::format(R"(has "{}" in {}. Give numbers there, with a decimal point)", entry->text,
                         entry->key));
    }
    return entry ? entry->numbers : Numbers();
  }

  std::optional<double> TakeNumber(const PlainNames& names, std::string_view section = {}) {
    const Numbers numbers = TakeNumbers(names, section);
    if (numbers.size() > 1) {
      Refuse(fmt::format("has {} numbers for {}. Give one", numbers.size(), *names.begin()));
    }
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
  }

  // The width of a chessboard is not that of the image.
  void DropSectionsOfTargets() {
    std::erase_if(left_, [](const CalibrationEntry& entry) {
      const std::string section = PlainName(entry.section);
      return section.ends_with("board") || section.ends_with("target") ||
             section.ends_with("pattern");
    });
  }

  [[nodiscard]] const std::vector<CalibrationEntry>& left() const { return left_; }

  [[noreturn]] void Refuse(std::string_view problem) const {
    throw InputError("{} {}.", source_, problem);
  }

 private:
  std::vector<CalibrationEntry> left_;
  std::string source_;
};

Intrinsics PinholeOfMatrix(const Numbers& k, std::string_view name, const CalibrationKeys& keys) {
  constexpr double kNegligibleSkew = 0.005;
  if (k.size() != 9 || k[0] <= 0 || k[4] <= 0 || std::abs(k[1]) > kNegligibleSkew * k[0] ||
      k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1) {
    keys.Refuse(
        fmt::format("holds no usable {}. It must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], with "
                    "positive focal lengths and no skew",
                    name));
  }
  return {.fx_px = k[0], .fy_px = k[4], .cx_px = k[2], .cy_px = k[5]};
}

Intrinsics TakePinhole(CalibrationKeys& keys) {
  Numbers k = keys.TakeNumbers({"cameramatrix", "k", "mtx", "cammatrix", "camk", "intrinsic",
                                "intrinsics", "intrinsicmatrix"});
  if (k.empty()) {
    for (const PlainNames& names :
         {PlainNames{"fx"}, PlainNames{"fy"}, PlainNames{"cx", "ppx"}, PlainNames{"cy", "ppy"}}) {
      if (const std::optional<double> number = keys.TakeNumber(names)) {
        k.push_back(*number);
      }
    }
  }
  if (k.size() == 4) {
    k = {k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1};
  } else if (k.size() == 9 && k[2] == 0 && k[5] == 0) {  // By columns, as Open3D writes it.
    Eigen::Matrix3d::Map(k.data()).transposeInPlace();
  }
  if (const std::optional<double> skew = keys.TakeNumber({"skew"}); skew && k.size() == 9) {
    k[1] = std::max(std::abs(k[1]), std::abs(*skew));
  }
  return PinholeOfMatrix(k, "camera_matrix", keys);
}

bool NamesPolynomial(const std::string& model) {
  return PlainNames{"plumbbob", "radtan",   "radialtangential",   "brown",     "brownconrady",
                    "opencv",   "rational", "rationalpolynomial", "fullopencv"}
      .contains(model);
}

bool NamesFisheye(const std::string& model) {
  return PlainNames{"equidistant",   "equi",           "fisheye",       "opencvfisheye",
                    "kannalabrandt", "kannalabrandt4", "kannalabrandt8"}
      .contains(model);
}

// With coefficients of 0, RealSense's own models are a pinhole. A fisheye never is.
bool NamesPinhole(const std::string& model) {
  return PlainNames{"", "none", "inversebrownconrady", "modifiedbrownconrady"}.contains(model);
}

bool TakeWhetherFisheye(CalibrationKeys& keys, bool has_coefficients) {
  std::set<bool> answers;
  if (const auto flag = keys.Take({"fisheye", "fisheyemodel", "isfisheye", "usefisheye"})) {
    answers.insert(AnyIsNonZero(flag->numbers) ||
                   PlainNames{"true", "yes", "on"}.contains(PlainName(flag->text)));
  }
  bool of_distortion = false;
  for (const std::string name :
       {"distortionmodel", "distortiontype", "distmodel", "lensmodel", "lenstype", "lens",
        "cameramodel", "cameratype", "modeltype", "model", "type"}) {
    const std::optional<CalibrationEntry> entry = keys.Take({name});
    if (!entry) {
      continue;
    }
    const std::string value = entry->text + fmt::to_string(fmt::join(entry->numbers, ", "));
    const std::string model = PlainName(value.substr(value.rfind('.') + 1));
    if (NamesFisheye(model) || NamesPolynomial(model)) {
      answers.insert(NamesFisheye(model));
    } else if (model != "pinhole" && !(NamesPinhole(model) && !has_coefficients) &&
               (!of_distortion || model == "omni")) {  // Otherwise it is the product's name.
      keys.Refuse(fmt::format(R"(has the {} "{}", but the lens models are plumb_bob, )"
                              "rational_polynomial and equidistant. Calibrate with one of those, "
                              "or give it as distortion_model",
                              entry->key, value));
    }
    of_distortion = of_distortion || name.starts_with("dist");
  }
  if (answers.size() > 1) {
    keys.Refuse("says both that the lens is a fisheye and that it is not. Keep the true key");
  }
  return answers.contains(true);
}

void TakeLens(CalibrationKeys& keys, Intrinsics& camera) {
  Numbers terms = keys.TakeNumbers({"distortioncoefficients", "distortioncoeffs", "distcoeffs",
                                    "distcoeff", "distcoefs", "distcoefficients",
                                    "distortionparameters", "distortion", "dist", "coeffs", "d"});
  const auto is_term = [](const CalibrationEntry& entry) {
    return entry.name.size() == 2 && (entry.name[0] == 'k' || entry.name[0] == 'p') &&
           AnyIsNonZero(entry.numbers);
  };
  camera.fisheye =
      TakeWhetherFisheye(keys, AnyIsNonZero(terms) || std::ranges::any_of(keys.left(), is_term));
  if (terms.empty()) {
    using Names = std::vector<std::string>;
    for (const std::string& name : camera.fisheye
                                       ? Names{"k1", "k2", "k3", "k4"}
                                       : Names{"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"}) {
      terms.push_back(keys.TakeNumber({name}).value_or(0));
    }
  }
  const std::size_t most = (camera.fisheye ? kFisheyeLens : kRationalLens).terms;
  const std::size_t count = std::min(terms.size(), most);
  const bool cut_short = count == 3 || count == 6 || count == 7;
  if (AnyIsNonZero(std::span(terms).subspan(count)) || (cut_short && AnyIsNonZero(terms))) {
    keys.Refuse(fmt::format(
        "has {} distortion coefficients, but plumb_bob takes 4 or 5, rational_polynomial 8 and "
        "equidistant 4. Calibrate with one of those, without thin-prism or tilt terms",
        terms.size()));
  }
  std::copy_n(terms.begin(), count, camera.distortion.begin());
}

void RefuseUnreadDistortion(const CalibrationKeys& keys, const Intrinsics& camera) {
  for (const CalibrationEntry& entry : keys.left()) {
    const std::string key = PlainName(entry.key);
    const auto says = [&](const char* word) { return key.find(word) != std::string::npos; };
    const bool by_name =
        ((says("dist") && !says("distance")) || says("coef") || says("radial") ||
         says("tangential") ||
         PlainNames{"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "s1", "s2", "s3", "s4", "xi"}
             .contains(entry.name)) &&
        !says("error") && !says("std") && !says("fix") && !says("flag");
    const bool by_shape = std::set<std::size_t>{4, 5, 8, 14}.contains(entry.numbers.size()) &&
                          std::abs(entry.numbers.front()) < 10 && !says("error") && !says("rot") &&
                          !says("quat") && !says("orientation");
    const bool quoted = entry.text.find("0.") != std::string::npos;
    const bool repeats = std::ranges::all_of(entry.numbers, [&](double number) {
      return number == 0 || std::ranges::count(camera.distortion, number) > 0;
    });
    if ((!repeats || quoted) && (by_name || (by_shape && !AnyIsNonZero(camera.distortion)))) {
      keys.Refuse(
          fmt::format("has the key {}, which may hold distortion. If it does, give the lens as "
                      "distortion_coefficients alone, in OpenCV's order. If not, remove it",
                      entry.key));
    }
  }
}

cv::Size2d TakeRegionSize(CalibrationKeys& keys) {
  return {keys.TakeNumber({"width"}, "roi.").value_or(0),
          keys.TakeNumber({"height"}, "roi.").value_or(0)};
}

// ROS calibrates the whole sensor, and says in `roi` which part of it the images show.
void TakeImageSize(CalibrationKeys& keys, Intrinsics& camera) {
  const cv::Size2d region = TakeRegionSize(keys);
  Numbers size = keys.TakeNumbers({"resolution", "imagesize", "imgsize", "dim"});
  if (size.size() != 2) {
    const auto side = [&](const std::string& name, const std::string& other) {
      const std::optional<double> of_image = keys.TakeNumber({"image" + name, "img" + name});
      return of_image ? *of_image : keys.TakeNumber({name, other}).value_or(0);
    };
    size = {side("width", "cols"), side("height", "rows")};
  }
  if (!region.empty()) {
    size = {region.width, region.height};
    camera.cx_px -= keys.TakeNumber({"xoffset"}, "roi.").value_or(0);
    camera.cy_px -= keys.TakeNumber({"yoffset"}, "roi.").value_or(0);
  }
  if (std::ranges::min(size) < 0 || std::ranges::max(size) > 1e6) {
    keys.Refuse(fmt::format("gives the image size {}. Give it in pixels", fmt::join(size, "x")));
  }
  camera.width_px = cvRound(size[0]);
  camera.height_px = cvRound(size[1]);
}

Intrinsics TakeRawCamera(CalibrationKeys& keys) {
  Intrinsics camera = TakePinhole(keys);
  TakeLens(keys, camera);
  RefuseUnreadDistortion(keys, camera);
  return camera;
}

Intrinsics TakeRectifiedCamera(CalibrationKeys& keys) {
  const Numbers p = keys.TakeNumbers({"projectionmatrix", "p", "newcameramatrix"});
  if (AnyIsNonZero(p)) {
    return PinholeOfMatrix(
        p.size() == 12 ? Numbers{p[0], p[1], p[2], p[4], p[5], p[6], p[8], p[9], p[10]} : p,
        "projection_matrix", keys);
  }
  const Intrinsics camera = TakeRawCamera(keys);
  if (camera.Distorted()) {
    keys.Refuse(
        "has distortion, but no projection_matrix for --rectified to use. Give the "
        "rectified images' own fx,fy,cx,cy");
  }
  return camera;
}

}  // namespace

Intrinsics CameraOfEntries(std::vector<CalibrationEntry> entries, bool rectified,
                           std::string source) {
  CalibrationKeys keys(std::move(entries), std::move(source));
  keys.DropSectionsOfTargets();
  Intrinsics camera = rectified ? TakeRectifiedCamera(keys) : TakeRawCamera(keys);
  TakeImageSize(keys, camera);
  return camera;
}

}  // namespace stepbench
