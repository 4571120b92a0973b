#pragma once

#include <cstdint>
#include <string>

#include "bench/output/output_options.h"

namespace stepbench {

enum class FileFormat : std::uint8_t { kBaseline, kWeights, kToml, kMarkup, kPicture };

// Refuses a file that exists, unless `force` is set and the file is an earlier result. Baselines
// and weights are known by their content, and the others by their seal.
void PrepareOutputFile(const OutputOptions& output, FileFormat format);

// Checks again, since the work took time, and writes. TOML and markup end in a comment with a hash
// of the rest, and a picture has the same after its last byte, where decoders do not look.
void WriteOutputFile(const OutputOptions& output, FileFormat format, std::string bytes);

// Makes the folders on the way too.
void MakeOutputFolder(const std::filesystem::path& folder);

}  // namespace stepbench
