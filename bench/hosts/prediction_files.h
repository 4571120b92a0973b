#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "bench/hosts/detector_pool.h"

// PREDICTIONS/<sequence>/000000.png, and optionally detector.json and <sequence>/detections.json.
namespace stepbench {

// Who made a folder of predictions.
struct PredictionsInfo {
  std::string detector;
  DetectorInfo info;
  bool timed_alone = false;
};

void WritePredictionsInfo(const std::filesystem::path& predictions, const PredictionsInfo& maker);

// Without detector.json, the detector is named after the folder and `task` must be given.
[[nodiscard]] PredictionsInfo ReadPredictionsInfo(const std::filesystem::path& predictions,
                                                  std::optional<std::string> task);

void WritePredictionDetails(const std::filesystem::path& folder, const std::string& fingerprint,
                            const std::vector<FrameFinding>& findings);

// Writes what was found in a single frame as JSON.
void WritePrediction(const std::filesystem::path& path, const Prediction& prediction);

// Refuses predictions that `detect` made from other frames than those of `sequence`.
void RefusePredictionsOfOtherFrames(const std::filesystem::path& folder,
                                    const std::filesystem::path& sequence,
                                    const std::string& fingerprint);

// Such masks would score as if they marked nothing.
void RefuseMasksOfZeroAndOne(const std::filesystem::path& predictions);

// Of one sequence. A frame whose score image is missing has failed.
struct SavedAnswers {
  PredictionsInfo maker;
  std::filesystem::path folder;  // Where detections.json is, if there is one.
  std::function<std::filesystem::path(int index)> mask_of;
  bool scalable = false;  // The images may be of any size that has the frames' shape.
};

[[nodiscard]] std::shared_ptr<DetectorPool> MakeSavedPool(SavedAnswers answers);

}  // namespace stepbench
