#pragma once

#include "bench/floors/recorded_trial.h"
#include "bench/hosts/detector_pool.h"

// What a suite means by scene.family = "recording".
namespace stepbench {

// What `rig.frames` defaults to, when so many of the recording's frames are played.
[[nodiscard]] int TrialFrames(const RecordedFloor& floor, int frames);

// score.range_m, if the user has set it.
[[nodiscard]] std::optional<std::array<double, 2>> RangeSetIn(const Options& options);

// The keys of [recording] that say what its options do.
[[nodiscard]] Settings SettingsOf(const FloorSource& source);

// Reads [recording] and what `ConfigureWorld` does, with the recording's camera, mount and zone.
// If no recording is named, the keys are only declared.
[[nodiscard]] World ConfigureRecordedWorld(const Options& options, RecordedSpan& span);

// What `ConfigureWorld` does, with the things of the recording that scene.things_from names.
[[nodiscard]] World ConfigureWorldAmongThings(const Options& options);

// Whether it is a key of the rig that cannot change a recording's frames.
[[nodiscard]] bool IsIdleOnRecording(const std::string& key);

// Refuses those in a sweep or on the command line. A file may hold them, as a fitted rig does.
void RefuseIdleKeys(const Condition& condition, const Options& options);

// Refuses a detector that reads what the recording lacks, or could not see its step.
void RequireImagesFor(DetectorPool& detector, const RecordedFloor& floor);

}  // namespace stepbench
