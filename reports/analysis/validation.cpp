#include "reports/analysis/validation.h"

#include <functional>
#include <map>
#include <set>

#include <fmt/format.h>

#include "reports/analysis/min_height.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

constexpr double kMostHeightRatio = 1.5;
constexpr double kMostStopsApart = 0.15;

// One detector in one experiment, at one point of the axes other than the height.
struct Showing {
  std::optional<MinHeight> height;
  Share stops;
  Share marked_frames;
  int passages = 0;
  bool failed = false;  // The detector gave no answer on some frame.

  // A limit below the lowest step counts as that step, and none as an endless one.
  [[nodiscard]] double HeightM() const {
    if (height && height->status == HeightStatus::kBelowRange) {
      return height->tested.front().height_m;
    }
    return height ? height->h90_m.value_or(HUGE_VAL) : HUGE_VAL;
  }
  [[nodiscard]] double Stops() const { return stops.Ratio().value_or(0); }

  [[nodiscard]] std::string HeightText() const {
    if (!height || std::isinf(HeightM())) {
      return height && height->status == HeightStatus::kUnreliable ? "unreliable" : "none";
    }
    return fmt::format("{:.1f} mm{}", 1000 * HeightM(), height->h90_m ? "" : " or less");
  }
  [[nodiscard]] std::string StopsText() const {
    const std::optional<Estimate> rate = WilsonRate(stops, passages);
    return rate ? fmt::format("{:.0f}% ({:.0f}-{:.0f})", 100 * rate->value, 100 * rate->low,
                              100 * rate->high)
                : "-";
  }
  [[nodiscard]] std::string MarkedText() const {
    return fmt::format("{:.0f}%", 100 * marked_frames.Ratio().value_or(0));
  }

  [[nodiscard]] bool ClearlyBeats(const Showing& other) const {
    return height ? kMostHeightRatio * HeightM() < other.HeightM()
                  : Stops() + kMostStopsApart < other.Stops();
  }
};

struct Twins {
  std::string name;
  std::string point;
  Showing real;
  Showing twin;

  [[nodiscard]] bool Judged() const {
    return !real.failed && !twin.failed && real.stops.total > 0 && twin.stops.total > 0;
  }
  [[nodiscard]] bool HasBothHeights() const {
    return real.height && twin.height && real.height->h90_m && twin.height->h90_m;
  }

  // How the twin misleads, if it does.
  [[nodiscard]] std::string Fault() const {
    if (std::abs(real.Stops() - twin.Stops()) > kMostStopsApart + 1e-9) {
      return fmt::format(
          "stops falsely in {:.0f}% of real trials against {:.0f}% of simulated ones",
          100 * real.Stops(), 100 * twin.Stops());
    }
    if (real.height && (real.ClearlyBeats(twin) || twin.ClearlyBeats(real))) {
      return fmt::format("has a real h90 of {} against a simulated one of {}", real.HeightText(),
                         twin.HeightText());
    }
    return "";
  }

  [[nodiscard]] std::string_view Verdict() const {
    if (!Judged()) {
      return "not judged";
    }
    if (Fault().empty()) {
      return HasBothHeights() || !real.height ? "holds" : "holds for stops";
    }
    const bool by_stops = std::abs(real.Stops() - twin.Stops()) > kMostStopsApart;
    return (by_stops ? real.Stops() > twin.Stops() : twin.ClearlyBeats(real)) ? "too kind"
                                                                              : "too harsh";
  }
};

std::vector<Twins> PairUp(const std::vector<TrialRecord>& records) {
  std::map<std::pair<std::string, int>, Twins> all;
  std::set<std::tuple<std::string, int, int, int>> counted;
  for (const TrialRecord& record : records) {
    const std::string point = ConditionText(WithoutHeight(record.condition));
    Twins& twins = all[{point, record.detector_index}];
    twins.point = point;
    twins.name = record.detector;
    Showing& showing = record.experiment == "real" ? twins.real : twins.twin;
    showing.passages = std::max(showing.passages, record.passages > 0 ? record.Scene() + 1 : 0);
    for (const auto* frames : {&record.frames, &record.control_frames}) {
      showing.failed |= std::ranges::any_of(*frames, [](auto& f) { return !f.failure.empty(); });
    }
    if (counted
            .emplace(record.experiment, record.detector_index, record.control_index, record.trial)
            .second) {
      showing.stops += AnswerShare(OutcomeOf(record).false_stop);
      showing.marked_frames +=
          {std::ranges::count_if(record.control_frames, &FrameRecord::false_blob),
           std::ssize(record.control_frames)};
    }
  }
  const std::vector<MinHeight> heights = MinHeights(records);
  std::vector<Twins> list;
  for (auto& [key, twins] : all) {
    for (const MinHeight& height : heights) {
      if (height.detector == twins.name && ConditionText(height.condition) == twins.point) {
        (height.experiment == "real" ? twins.real : twins.twin).height = height;
      }
    }
    twins.name += twins.point.empty() ? "" : fmt::format(" ({})", twins.point);
    list.push_back(twins);
  }
  return list;
}

// Two detectors that one side tells apart, and the other puts the wrong way round.
std::string Upset(const std::vector<Twins>& all) {
  const auto ahead = [](const Showing& a, const Showing& b) {
    return a.height ? a.HeightM() < b.HeightM() : a.Stops() < b.Stops();
  };
  for (const Twins& a : all) {
    for (const Twins& b : all) {
      if (a.point == b.point && ahead(a.twin, b.twin) && ahead(b.real, a.real) &&
          (a.twin.ClearlyBeats(b.twin) || b.real.ClearlyBeats(a.real))) {
        return fmt::format("it ranks {} above {}, which the real frames do not", a.name, b.name);
      }
    }
  }
  return "";
}

std::string NamesOf(const std::vector<Twins>& all, const auto& chosen) {
  std::vector<std::string> names;
  for (const Twins& twins : all) {
    if (std::invoke(chosen, twins)) {
      names.push_back(twins.name);
    }
  }
  return fmt::to_string(fmt::join(names, " and "));
}

// What a twin without faults has shown.
std::string Agreement(const std::vector<Twins>& all) {
  const std::string measured = NamesOf(all, &Twins::HasBothHeights);
  const std::string unmeasured = NamesOf(all, std::not_fn(&Twins::HasBothHeights));
  const std::string stops =
      fmt::format("false stops are within {:.0f} points of the real ones", 100 * kMostStopsApart);
  if (measured.empty()) {
    return stops + ". No heights could be compared";
  }
  return fmt::format("{}, {}heights within {}x{}{}", stops, all.size() > 1 ? "" : "and ",
                     kMostHeightRatio, all.size() > 1 ? ", and the detectors rank alike" : "",
                     unmeasured.empty() ? "" : ". No height could be compared for " + unmeasured);
}

std::string TrustSentence(const std::vector<Twins>& all) {
  if (const std::string names = NamesOf(all, std::not_fn(&Twins::Judged)); !names.empty()) {
    return fmt::format("The simulation cannot be judged, since {} gave no answer on some frames.",
                       names);
  }
  std::vector<std::string> faults;
  for (const Twins& twins : all) {
    if (const std::string fault = twins.Fault(); !fault.empty()) {
      faults.push_back(twins.name + " " + fault);
    }
  }
  if (const std::string upset = Upset(all); !upset.empty()) {
    faults.push_back(upset);
  }
  const int passages = all.front().real.passages;
  const std::string evidence =
      fmt::format("{}{} independent passage{}", passages < 5 ? "only " : "", passages,
                  passages == 1 ? "" : "s");
  if (faults.empty()) {
    return fmt::format("For this robot the simulation can be trusted{}, on the evidence of {}: {}.",
                       std::ranges::any_of(all, &Twins::HasBothHeights) ? "" : " on false stops",
                       evidence, Agreement(all));
  }
  const std::string holding = NamesOf(all, [](const Twins& t) { return t.Fault().empty(); });
  return fmt::format("For this robot the simulation {}, on the evidence of {}: {}{}.",
                     holding.empty() ? "cannot be trusted" : "can be trusted only in part",
                     evidence, holding.empty() ? "" : fmt::format("it holds for {}, but ", holding),
                     fmt::join(faults, "; "));
}

}  // namespace

std::vector<ExtraTable> ValidationTable(const std::vector<TrialRecord>& records) {
  const std::vector<Twins> all = PairUp(records);
  const bool has_heights =
      std::ranges::any_of(all, [](const Twins& t) { return t.real.height.has_value(); });
  ExtraTable table{.title = "Real beside twin",
                   .rows = {{"detector", has_heights ? "h90: real" : "frames marked: real", "twin",
                             "false stops (95%): real", "twin", "the twin"}},
                   .lead = TrustSentence(all)};
  const auto first = has_heights ? &Showing::HeightText : &Showing::MarkedText;
  for (const Twins& twins : all) {
    table.rows.push_back({twins.name, (twins.real.*first)(), (twins.twin.*first)(),
                          twins.real.StopsText(), twins.twin.StopsText(),
                          std::string(twins.Verdict())});
  }
  table.notes = {
      has_heights ? "A detector is unreliable where it marks the bare floor too often to have a "
                    "minimum height."
                  : "Colour cannot be given a step, and a drop or a low step in it goes unnoticed.",
      "This holds for the floor, the light and the clutter of the recording."};
  return {table};
}

}  // namespace stepbench
