#include "bench/hosts/detector_pool.h"

#include <cctype>
#include <map>
#include <mutex>
#include <ranges>

#include "bench/hosts/detector_list.h"
#include "bench/hosts/exec/exec_pool.h"
#include "bench/hosts/linked_pool.h"
#include "bench/hosts/score_range.h"

namespace stepbench {
namespace {

using PoolsByName = std::map<std::string, std::shared_ptr<DetectorPool>>;

std::vector<Declaration> DeclaredSince(const Options& options, std::ptrdiff_t first) {
  return {options.declarations().begin() + first, options.declarations().end()};
}

std::shared_ptr<DetectorPool> ConfigureKind(const Options& options, const std::string& name,
                                            const DetectorKind& kind) {
  const auto first = std::ssize(options.declarations());
  DetectorFactory factory = kind.configure(options.Section("detector").Section(name));
  auto pool = MakeLinkedPool(name, std::move(factory), DeclaredSince(options, first));
  if (kind.built_in) {  // Known to use the whole range, however low it stays on a few frames.
    pool->NoteScores(cv::Mat1b(1, 1, 255));
  }
  return pool;
}

// Experiments with the same list share a command's processes, so that `workers` holds for the whole
// run. With different lists they might borrow in different orders, and wait for each other.
std::shared_ptr<DetectorPool> ConfigureCommand(const Options& options, const std::string& name,
                                               const std::string& command,
                                               const std::vector<std::string>& list) {
  if (command.find_first_not_of(' ') == std::string::npos) {
    options.Refuse("detectors", fmt::format("{} has no command. Write NAME=exec:COMMAND.", name));
  }
  const auto first = std::ssize(options.declarations());
  ExecOptions exec{.command = command};
  exec.Declare(options.Section("detector").Section(name));
  auto pool = MakeExecPool(name, exec, DeclaredSince(options, first));

  static std::mutex mutex;
  static std::map<std::pair<std::vector<std::string>, std::string>, std::weak_ptr<DetectorPool>>
      in_use;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<DetectorPool>& shared = in_use[{list, pool->Identity()}];
  if (auto earlier = shared.lock()) {
    return earlier;
  }
  shared = pool;
  return pool;
}

void RefuseBadDetectorEntry(const Options& options, const DetectorEntry& entry,
                            const PoolsByName& kinds) {
  if (!entry.command && !kinds.contains(entry.kind)) {
    options.Refuse("detectors",
                   fmt::format("there is no detector {}. Choose from: {}; or give your own as "
                               "NAME=exec:COMMAND.",
                               entry.kind, fmt::join(std::views::keys(kinds), ", ")));
  }
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0; };
  if (entry.name.empty() || std::ranges::any_of(entry.name, is_control) ||
      (entry.name != entry.kind && kinds.contains(entry.name))) {
    options.Refuse("detectors", fmt::format("{} must be a new name of printable text.",
                                            Value{entry.name}.Toml()));
  }
}

}  // namespace

std::string DetectorPool::Identity() const {
  std::string identity = name_;
  for (const Declaration& option : options_) {
    identity += fmt::format(" {}", option.value.Toml());
  }
  return identity;
}

void DetectorPool::NoteScores(const cv::Mat1b& score) {
  constexpr int kGraded = 2;
  int known = highest_score_;
  if (known == kGraded || score.empty()) {
    return;
  }
  const int seen = std::min(kGraded, static_cast<int>(cv::norm(score, cv::NORM_INF)));
  while (known < seen && !highest_score_.compare_exchange_weak(known, seen)) {
  }
}

void DetectorPool::RefuseMasksOfZeroAndOne() const {
  RefuseZeroAndOne(highest_score_, "of " + name_);
}

DetectorPools ConfigureDetectors(Options options, std::span<const DetectorKind> known) {
  std::vector<std::string> list;
  options.Texts("detectors", list,
                "The detectors to run on the same frames; NAME=KIND gives one a second set of "
                "options, and NAME=exec:COMMAND runs your own");
  PoolsByName kinds;
  for (const DetectorKind& kind : known) {
    kinds[std::string(kind.name)] = ConfigureKind(options, std::string(kind.name), kind);
  }

  DetectorPools pools;
  for (const std::string& text : list) {
    const DetectorEntry entry = DetectorEntry::Parse(text);
    RefuseBadDetectorEntry(options, entry, kinds);
    if (std::ranges::count(pools, entry.name, &DetectorPool::name) > 0) {
      options.Refuse("detectors", fmt::format("must name {} only once.", entry.name));
    }
    if (entry.command) {
      pools.push_back(ConfigureCommand(options, entry.name, *entry.command, list));
    } else if (entry.name == entry.kind) {
      pools.push_back(kinds.at(entry.kind));
    } else {
      pools.push_back(ConfigureKind(options, entry.name,
                                    *std::ranges::find(known, entry.kind, &DetectorKind::name)));
    }
  }
  return pools;
}

}  // namespace stepbench
