#include "bench/progress.h"

#include <cmath>

#include <fmt/format.h>

namespace stepbench {
namespace {

constexpr std::string_view kClearLine = "\r\x1b[K";

std::string Duration(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 60 ? fmt::format("{} s", whole)
                    : fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

}  // namespace

Progress::Progress(const Console& console, std::string label, std::size_t total)
    : console_(console), label_(std::move(label)), total_(total) {}

Progress::~Progress() {
  if (console_.err_is_terminal) {
    console_.err << kClearLine << std::flush;
  }
}

void Progress::Advance(const std::string& note) {
  constexpr std::size_t kBarWidth = 24;
  const std::scoped_lock lock(mutex_);
  ++done_;
  const double spent_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const std::string time = done_ < total_ ? Duration(spent_s * (total_ - done_) / done_) + " left"
                                          : "took " + Duration(spent_s);
  const std::string status =
      fmt::format("{}/{}, {}{}{}", done_, total_, time, note.empty() ? "" : ", ", note);
  if (console_.err_is_terminal) {
    const std::size_t filled = kBarWidth * done_ / total_;
    console_.err << fmt::format("{}{} {:█<{}}{:░<{}} {}", kClearLine, label_, "", filled, "",
                                kBarWidth - filled, status)
                 << std::flush;
  } else if (10 * done_ / total_ > 10 * (done_ - 1) / total_) {
    console_.err << fmt::format("{}: {}\n", label_, status) << std::flush;
  }
}

}  // namespace stepbench
