#include "bench/output/output_file.h"

#include <functional>
#include <stdexcept>
#include <string_view>
#include <tuple>

#include "core/error.h"
#include "core/os/content_hash.h"
#include "core/os/file_ledger.h"
#include "core/os/files.h"
#include "detectors/ground_mask/mask_weights.h"
#include "detectors/patch_cnn/weights.h"
#include "reports/gate/baseline.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kSealText = "Written by stepbench, checksum ";

std::string SealOf(std::string_view content, FileFormat format) {
  return format == FileFormat::kMarkup
             ? fmt::format("\n<!-- {}{} -->\n", kSealText, ContentHash(content))
             : fmt::format("# {}{}\n", kSealText, ContentHash(content));
}

bool Parses(const std::function<void()>& parse) {
  try {
    parse();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// The three forms that `compare` wrote before there were seals.
bool IsUnsealedVerdict(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return text.starts_with("## stepbench\n\n**") ||
         (has("<title>stepbench compare</title>") && text.ends_with("</html>\n")) ||
         (has(R"(<testsuites name="stepbench")") && text.ends_with("</testsuites>\n"));
}

Authorship AuthorshipOfFile(const fs::path& file, FileFormat format) {
  if (fs::is_symlink(file)) {
    return Authorship::kForeign;
  }
  const std::string bytes = ReadFile(file);
  const auto ours_if = [](bool known) { return known ? Authorship::kOurs : Authorship::kForeign; };
  if (bytes.empty()) {
    return Authorship::kLost;
  }
  if (format == FileFormat::kBaseline) {
    return ours_if(Parses([&] { std::ignore = ReadRunOrBaseline(file); }));
  }
  if (format == FileFormat::kWeights) {
    return ours_if(Parses([&] { std::ignore = Weights::Parse(bytes, ""); }) ||
                   Parses([&] { std::ignore = MaskWeights::Parse(bytes, ""); }));
  }
  if (bytes.find(kSealText) == std::string::npos) {
    return ours_if(format == FileFormat::kMarkup && IsUnsealedVerdict(bytes));
  }
  const std::size_t length = bytes.size() - std::min(bytes.size(), SealOf("", format).size());
  return bytes.ends_with(SealOf(std::string_view(bytes).substr(0, length), format))
             ? Authorship::kOurs
             : Authorship::kEdited;
}

}  // namespace

void MakeOutputFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw std::runtime_error(
        fmt::format("cannot make the folder {}: {}. Make room, and give the command again.",
                    folder.string(), error.message()));
  }
  if (error) {
    throw InputError("cannot make the folder {}: {}. Choose another -o.", folder.string(),
                     error.message());
  }
}

void PrepareOutputFile(const OutputOptions& output, FileFormat format) {
  const fs::path& file = output.path;
  if (fs::is_directory(file) || !file.has_filename()) {
    throw InputError("{} is a folder, but -o must name a file here.", file.string());
  }
  // A device or a pipe is written to, not replaced.
  if (fs::exists(fs::symlink_status(file)) && !fs::is_other(file)) {
    output.inputs.RefuseToReplace(file);
    RequireReplaceable(file, AuthorshipOfFile(file, format));
    if (!output.force) {
      throw InputError("{} exists. Choose a new name, or add --force to replace it.",
                       file.string());
    }
  }
  MakeOutputFolder(fs::absolute(file).parent_path());
}

void WriteOutputFile(const OutputOptions& output, FileFormat format, std::string bytes) {
  PrepareOutputFile(output, format);
  if (format != FileFormat::kBaseline && format != FileFormat::kWeights) {
    bytes += SealOf(bytes, format);
  }
  WriteFile(output.path, bytes);
}

}  // namespace stepbench
