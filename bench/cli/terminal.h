#pragma once

#include <ostream>

#include "bench/stepbench.h"

namespace stepbench {

enum ExitStatus : std::uint8_t { kFine = 0, kRegression = 1, kBadInput = 2, kIncomplete = 3 };

// Where the program talks: results to `out`, progress and errors to `err`.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool err_is_terminal = false;
};

// Prints what the library says and returns, and gives the exit status that goes with it.
class Terminal final : public Observer {
 public:
  explicit Terminal(const Console& console) : console_(console) {}

  void Note(std::string_view sentence) override;
  void Understood(const std::string& sentence) override;
  // A bar with the time left on a terminal; elsewhere, a plain line for each tenth of the work.
  void Advanced(const Work& work) override;
  void Finish(const std::function<void()>& mark) override { mark_finished_ = mark; }

  ExitStatus Print(std::string_view line) const;
  ExitStatus Print(const RunResult& result) const;
  ExitStatus Print(const DetectResult& result) const;
  ExitStatus Print(const ReplayResult& result, const std::filesystem::path& folder) const;
  ExitStatus Print(const Verdict& verdict, const std::filesystem::path& page = {}) const;
  ExitStatus Print(const TrainResult& result) const;
  ExitStatus Print(const TuneResult& result, const std::filesystem::path& file) const;
  ExitStatus Print(const FitResult& result, const std::filesystem::path& file) const;

  // A command's last act, so that one that is killed any earlier can be resumed. Throws if what it
  // printed was lost.
  void Close() const;

 private:
  void PrintReportPath(const std::filesystem::path& page) const;

  Console console_;
  std::vector<std::string> understood_;
  std::function<void()> mark_finished_ = [] {};
};

// What `stepbench list` shows.
[[nodiscard]] std::string Listing(const std::string& topic, const Settings& settings);

}  // namespace stepbench
