#pragma once

// What a command line means for the rules of bench/output/.

#include <filesystem>

#include "bench/cli/commands.h"
#include "bench/output/output_file.h"
#include "bench/output/output_folder.h"
#include "core/recording/recording.h"

namespace stepbench {

// -o and --force, and every input that the command line leads to.
[[nodiscard]] OutputOptions OutputOf(const Arguments& arguments);

// The output folder, which is this command's until it ends. One that holds the command's own
// dataset, predictions or shards is refused.
OutputFolder& ClaimOutputFolder(const Arguments& arguments, Results results);

// Claim and start the folders of `detect` on one frame and on a recording.
void StartOneFrameFolder(const Arguments& arguments);
void StartFindingsFolder(const Arguments& arguments, const Recording& recording);

// A command's last act, so that one that is killed any earlier can be resumed. Throws if what it
// printed was lost.
void FinishOutput(const Arguments& arguments, const Console& console);

void RefuseUnfinishedInputs(const Arguments& arguments);

}  // namespace stepbench
