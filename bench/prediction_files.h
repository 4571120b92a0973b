#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "bench/predictor.h"
#include "core/sequence_file.h"

// PREDICTIONS/<sequence>/000000.png, and optionally detector.json and <sequence>/detections.json.
namespace stepbench {

// Who made a folder of predictions.
struct PredictionsInfo {
  std::string detector;
  DetectorInfo info;
  bool timed_alone = false;
};

void WritePredictionsInfo(const std::filesystem::path& predictions, const PredictionsInfo& info);

// Without detector.json, the detector is named after the folder and `task` must be given.
[[nodiscard]] PredictionsInfo ReadPredictionsInfo(const std::filesystem::path& predictions,
                                                  std::optional<Task> task);

[[nodiscard]] cv::Mat1b ReadScoreImage(const std::filesystem::path& path);

// What detections.json says of each frame, which is all but the score image. It may be absent.
[[nodiscard]] std::vector<Prediction> ReadPredictionDetails(const std::filesystem::path& folder);
void WritePredictionDetails(const std::filesystem::path& folder, const std::string& fingerprint,
                            const std::vector<Prediction>& details);

// Runs a predictor on every frame, and returns the failures.
std::vector<std::string> WritePredictions(const SequenceReader& sequence, Predictor& predictor,
                                          const std::filesystem::path& folder, bool with_stages);

// Writes what was found in a single frame as JSON.
void WritePrediction(const std::filesystem::path& path, const Prediction& prediction);

// Refuses predictions that `detect` made from other frames than those of `sequence`.
void RefusePredictionsOfOtherFrames(const std::filesystem::path& folder,
                                    const std::filesystem::path& sequence,
                                    const std::string& fingerprint);

// Such masks would score as if they marked nothing.
void RefuseMasksOfZeroAndOne(const std::filesystem::path& predictions);

// A missing image is a failed frame.
[[nodiscard]] std::unique_ptr<Predictor> OpenPredictions(const std::filesystem::path& folder,
                                                         const PredictionsInfo& info);

}  // namespace stepbench
