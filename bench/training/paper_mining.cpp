#include "bench/training/paper_mining.h"

#include <opencv2/imgproc.hpp>

#include "bench/training/patch_mining.h"
#include "core/units.h"
#include "detectors/common/point_cloud.h"
#include "detectors/patch_cnn/network_input.h"
#include "detectors/plane_contour/plane_contour.h"

namespace stepbench {
namespace {

cv::Mat1b StepCentres(const MiningFrame& source, const PaperMining& options) {
  if (source.capture.truth) {
    return StrictSteps(*source.capture.truth);
  }
  const std::unique_ptr<Detector> miner = options.plane_contour.make();
  miner->StartSequence(source.calibration, source.zone);
  return miner->Detect(source.capture.frame, {}).score >= kPositiveScore;
}

// Depth also ends where the sensor's range does, and that is no occlusion.
cv::Mat1b OcclusionCentres(const DepthImage& depth) {
  double farthest = 0;
  cv::minMaxLoc(depth.counts, nullptr, &farthest);
  return DepthEdges(depth) & (depth.counts < 0.8 * farthest);
}

cv::Mat1b ColourEdges(const Frame& frame) {
  cv::Mat1b edges = cv::Mat1b::zeros(frame.depth->counts.size());
  if (frame.colour) {
    cv::Canny(ColourAtDepthSize(frame), edges, 50, 150);
  }
  return edges;
}

// plane-contour misses some low steps. They leave this tilt in the normals, and must not be taught
// as planes.
cv::Mat1b Rippled(const Frame& frame) {
  cv::Mat1f upward;
  cv::extractChannel(NetworkInput(frame, {{}, frame.depth->counts.size()}), upward, 2);
  return (upward < std::cos(Radians(5))) & (upward > std::cos(Radians(30)));
}

// Draws without replacement.
class PixelUrn {
 public:
  explicit PixelUrn(const cv::Mat1b& mask) { cv::findNonZero(mask, pixels_); }

  void DrawInto(std::vector<cv::Point>& drawn, Random& random) {
    if (!pixels_.empty()) {
      std::swap(pixels_[random.Below(static_cast<int>(pixels_.size()))], pixels_.back());
      drawn.push_back(pixels_.back());
      pixels_.pop_back();
    }
  }

 private:
  std::vector<cv::Point> pixels_;
};

}  // namespace

void PaperMining::Declare(Options options) {
  options.Integers("counts", counts, {1, 1e5}, "Occlusion, step and plane patches");
  options.Number("clearance_px", clearance_px, {0, 64},
                 "The least distance from a step to the centre of any other patch");
  options.Number("beside_share", beside_share, {0, 1},
                 "The share of plane patches drawn from just beside a step; the paper has 0");
  plane_contour = ConfigurePlaneContour(options.Section("plane-contour"));
}

std::array<std::vector<cv::Point>, kPatchClasses> PatchCentres(
    const MiningFrame& source, const PaperMining& options,
    const std::array<int, kPatchClasses>& most, Random random) {
  constexpr double kBesidePx = 12;
  const Frame& frame = source.capture.frame;
  const cv::Mat1b in_zone = ZoneMask(PointCloud(*frame.depth), source.calibration, source.zone);
  const cv::Mat1b step = StepCentres(source, options) & in_zone;
  const cv::Mat1f to_step_px = DistanceTo(step);
  const cv::Mat1b clear = in_zone & (to_step_px > options.clearance_px);
  const cv::Mat1b near = to_step_px <= options.clearance_px + kBesidePx;
  const cv::Mat1b plane = clear & (DistanceTo(DepthEdges(*frame.depth)) > options.clearance_px);
  const cv::Mat1b open = plane & ~near & ~Rippled(frame);
  const cv::Mat1b colour_edges = ColourEdges(frame);

  // A drop is also a jump in depth. It counts as a step.
  PixelUrn occlusions(OcclusionCentres(*frame.depth) & clear & ~near);
  PixelUrn steps(step);
  PixelUrn beside(plane & near);
  PixelUrn edged(open & colour_edges);
  PixelUrn edgeless(open & ~colour_edges);
  std::array<std::vector<cv::Point>, kPatchClasses> centres;
  for (int i = 0; i < most[0]; ++i) {
    occlusions.DrawInto(centres[0], random);
  }
  for (int i = 0; i < most[1]; ++i) {
    steps.DrawInto(centres[1], random);
  }
  for (int i = 0; i < most[2]; ++i) {
    PixelUrn& urn = random.Chance(options.beside_share) ? beside
                    : random.Chance(2.0 / 3)            ? edged
                                                        : edgeless;
    urn.DrawInto(centres[2], random);
  }
  return centres;
}

}  // namespace stepbench
