#include "bench/training/patch_mining.h"

#include <opencv2/imgproc.hpp>

#include "bench/scoring/answer_key.h"
#include "core/units.h"
#include "detectors/patch_cnn/network_input.h"
#include "detectors/patch_cnn/normals.h"

namespace stepbench {
namespace {

cv::Mat1b Outline(const cv::Mat& image, int width_px) {
  cv::Mat spread;
  cv::morphologyEx(image, spread, cv::MORPH_GRADIENT, cv::Mat1b::ones(width_px, width_px));
  return spread > 0;
}

// Where normals lean from the vertical by more than sloping ground explains.
cv::Mat1b Tilted(const Frame& frame, cv::Rect area) {
  cv::Mat1f upward;
  cv::extractChannel(SurfaceNormals(*frame.depth, frame.down_in_camera, area), upward, 2);
  cv::Mat1b tilted = cv::Mat1b::zeros(frame.depth->counts.size());
  cv::inRange(upward, 1e-3, std::cos(Radians(3)), tilted(area));
  return tilted;
}

}  // namespace

cv::Mat1b DepthEdges(const DepthImage& depth) {
  cv::Mat1w spread;
  cv::morphologyEx(depth.counts, spread, cv::MORPH_GRADIENT, cv::Mat1b::ones(4, 4), {1, 1});
  return spread > cv::Mat1w(cv::max(depth.counts / 10, 0.1 * depth.counts_per_m));
}

cv::Mat1b StrictSteps(const FrameTruth& truth) {
  return (AnswerKey(truth, Task::kStepEdge).roles() & AnswerKey::kStrictTruth) != 0;
}

cv::Mat1f DistanceTo(const cv::Mat1b& mask) {
  cv::Mat1f distance_px;
  cv::distanceTransform(~mask, distance_px, cv::DIST_L2, cv::DIST_MASK_5);
  return distance_px;
}

std::vector<LabelledPatch> MinePatches(const Frame& frame, const FrameTruth& truth,
                                       const Architecture& architecture, Random& random) {
  if (cv::countNonZero(truth.scored) == 0) {
    return {};
  }
  const int side = architecture.patch_px;
  const cv::Rect area = InputArea(architecture, cv::boundingRect(truth.scored));
  const cv::Mat input = NetworkInput(frame, area, architecture.inputs);

  const cv::Mat1b step = StrictSteps(truth);
  const cv::Mat1f to_step_px = DistanceTo(step);
  const cv::Mat1b clear = to_step_px > 2.5;
  const cv::Mat1b occlusion = DepthEdges(*frame.depth) & clear & (truth.labels != kGround);
  const cv::Mat1b plane = clear & ~occlusion;

  std::vector<LabelledPatch> patches;
  const auto take = [&](int count, const cv::Mat1b& where, PatchClass label) {
    std::vector<cv::Point> pixels;
    cv::findNonZero(where & truth.scored, pixels);
    for (int i = 0; i < std::min<int>(count, pixels.size() / 8); ++i) {
      const cv::Point pixel = pixels[random.Below(static_cast<int>(pixels.size()))];
      patches.push_back(
          {input(InputArea(architecture, {pixel, cv::Size(1, 1)}) - area.tl()).clone(), label});
    }
  };
  // A deep drop leaves no trace in clean normals. From such patches a network learns only where
  // steps tend to be in the image, and then marks level ground there.
  const cv::Mat1b visible_step = step & Tilted(frame, cv::boundingRect(truth.scored));
  take(10, visible_step, PatchClass::kStep);
  take(12, visible_step & Outline(step, 7), PatchClass::kStep);
  take(8, occlusion, PatchClass::kOcclusion);
  take(14, plane & (to_step_px < side / 2), PatchClass::kPlane);
  take(6, plane & (to_step_px < 2 * side), PatchClass::kPlane);
  take(14, plane & Outline(truth.labels, side / 2) & (to_step_px > side / 2), PatchClass::kPlane);
  take(10, plane & Outline(truth.scored, side / 4) & (truth.labels != kBackdrop),
       PatchClass::kPlane);
  take(10, plane, PatchClass::kPlane);
  return patches;
}

}  // namespace stepbench
