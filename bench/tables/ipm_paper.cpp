#include "bench/tables/ipm_paper.h"

#include <cmath>
#include <set>

#include <fmt/format.h>

#include "detectors/common/plane_homography.h"
#include "reports/summary.h"

namespace stepbench {
namespace {

constexpr std::array<std::string_view, 2> kMethods = {"ipm-mrf", "flow-mrf"};

// The paper scores its whole region, but only on frames after the trigger has fired. These
// experiments score the whole region, and ipm-mrf's trigger picks the frames for both methods.
std::vector<TrialRecord> AfterTrigger(std::vector<TrialRecord> records) {
  std::set<std::tuple<int, int, int, bool, int>> skipped;
  const auto key = [](const TrialRecord& record, bool control, const FrameRecord& frame) {
    return std::tuple(record.experiment_index, record.condition_index, record.trial, control,
                      frame.index);
  };
  std::erase_if(records,
                [](const TrialRecord& record) { return !record.experiment.ends_with("-region"); });
  for (const bool erase : {false, true}) {
    for (TrialRecord& record : records) {
      for (const bool control : {false, true}) {
        std::erase_if(control ? record.control_frames : record.frames,
                      [&](const FrameRecord& frame) {
                        if (frame.skipped && record.detector == kMethods[0]) {
                          skipped.insert(key(record, control, frame));
                        }
                        return erase && skipped.contains(key(record, control, frame));
                      });
      }
    }
  }
  return records;
}

// An empty summary if the run left that part out.
DetectorSummary PartOf(const Summary& summary, std::string_view experiment,
                       std::string_view detector) {
  const auto found = std::ranges::find_if(summary.detectors, [&](const DetectorSummary& part) {
    return part.experiment == experiment && part.detector == detector;
  });
  return found == summary.detectors.end() ? DetectorSummary() : *found;
}

std::string PercentCell(const std::optional<Estimate>& share) {
  return share ? fmt::format("{:.1f}%", 100 * share->value) : "-";
}

std::string LengthCell(const std::optional<ErrorSpread>& error,
                       double (*part)(const ErrorSpread&)) {
  return error ? fmt::format("{:.1f} cm", 100 * part(*error)) : "-";
}

double MeanAbsolute(const ErrorSpread& error) { return error.mean_abs; }

struct PaperFigure {
  std::string_view name;
  std::string_view experiment;
  std::array<std::string_view, 2> published;
  std::string (*ours)(const PooledFigures&);
};

ExtraTable BesidePublished(std::string title, const std::vector<PaperFigure>& figures,
                           const Summary& scored, const Summary& triggered) {
  ExtraTable table{
      std::move(title),
      {{"", "ipm-mrf", "triggered", "published", "flow-mrf", "triggered", "published"}}};
  for (const PaperFigure& figure : figures) {
    std::vector<std::string>& row = table.rows.emplace_back(1, std::string(figure.name));
    for (std::size_t m = 0; m < kMethods.size(); ++m) {
      row.push_back(figure.ours(PartOf(scored, figure.experiment, kMethods[m]).total));
      row.push_back(figure.ours(
          PartOf(triggered, fmt::format("{}-region", figure.experiment), kMethods[m]).total));
      row.emplace_back(figure.published[m]);
    }
  }
  return table;
}

ExtraTable ByObstacle(const Summary& summary) {
  ExtraTable table{"By obstacle: detected, precision, recall, mean absolute distance error",
                   {{"", "ipm-mrf", "", "", "", "flow-mrf", "", "", ""}}};
  const std::array parts = {PartOf(summary, "ipm-obstacles", kMethods[0]),
                            PartOf(summary, "ipm-obstacles", kMethods[1])};
  const std::vector<SummaryRow>& conditions = parts[parts[0].rows.empty() ? 1 : 0].rows;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Condition& condition = conditions[i].condition;
    std::vector<std::string>& cells = table.rows.emplace_back(
        1, condition.size() == 1 ? condition[0].second.Text() : ConditionText(condition));
    for (const DetectorSummary& part : parts) {
      const SummaryRow row = part.rows.empty() ? SummaryRow() : part.rows[i];
      cells.insert(cells.end(), {PercentCell(row.detection_rate), PercentCell(row.pooled.precision),
                                 PercentCell(row.pooled.recall),
                                 LengthCell(row.pooled.distance_error_m, MeanAbsolute)});
    }
  }
  return table;
}

ExtraTable Figure2a() {
  ExtraTable table{
      "Figure 2a: homography error in pixels, of a point 0.5 m ahead after a move of 0.1 m",
      {{"camera height"}}};
  constexpr std::array kPointsCm = {0.5, 1.0, 2.0, 4.0, 6.0};
  for (const double point_cm : kPointsCm) {
    table.rows[0].push_back(fmt::format("{} cm high", point_cm));
  }
  for (const double camera_cm : {3.0, 6.3, 10.0, 20.0, 50.0}) {
    std::vector<std::string>& row = table.rows.emplace_back(1, fmt::format("{} cm", camera_cm));
    for (const double point_cm : kPointsCm) {
      row.push_back(point_cm < camera_cm
                        ? fmt::format("{:.2f}", HomographyErrorPx(camera_cm / 100, point_cm / 100))
                        : "-");
    }
  }
  table.notes = {"A dash is a point above the horizon, which the floor homography cannot map."};
  return table;
}

}  // namespace

double HomographyErrorPx(double camera_m, double point_m) {
  const Eigen::Vector3d in_first(0, camera_m - point_m, 0.5);
  const Eigen::Isometry3d second_from_first(Eigen::Translation3d(0, 0, -0.1));
  const Eigen::Matrix3d floor =
      PlaneHomography(second_from_first, {-Eigen::Vector3d::UnitY(), camera_m});
  return 250 *
         ((second_from_first * in_first).hnormalized() - (floor * in_first).hnormalized()).norm();
}

std::vector<ExtraTable> IpmPaperTables(const std::vector<TrialRecord>& records) {
  using Pooled = const PooledFigures&;
  const Summary scored = Summarise(records);
  const Summary triggered = Summarise(AfterTrigger(records));
  constexpr std::string_view kObstacles = "ipm-obstacles";

  ExtraTable obstacles = BesidePublished(
      "Table 1: obstacles",
      {{"precision", kObstacles, {"", ""}, [](Pooled p) { return PercentCell(p.precision); }},
       {"recall", kObstacles, {"", ""}, [](Pooled p) { return PercentCell(p.recall); }},
       {"strict precision",
        kObstacles,
        {"81.4%", "57.5%"},
        [](Pooled p) { return PercentCell(p.strict_precision); }},
       {"strict recall",
        kObstacles,
        {"74.4%", "37.6%"},
        [](Pooled p) { return PercentCell(p.strict_recall); }},
       {"false positive rate",
        kObstacles,
        {"5.9%", "14.2%"},
        [](Pooled p) { return PercentCell(p.false_positive_rate); }},
       {"distance error: mean",
        kObstacles,
        {"1.6 cm", "9.9 cm"},
        [](Pooled p) {
          return LengthCell(p.distance_error_m, [](const ErrorSpread& e) { return e.mean; });
        }},
       {"  deviation",
        kObstacles,
        {"5.8 cm", "11.4 cm"},
        [](Pooled p) {
          return LengthCell(p.distance_error_m,
                            [](const ErrorSpread& e) { return e.sd.value_or(0); });
        }},
       {"  mean absolute",
        kObstacles,
        {"", ""},
        [](Pooled p) { return LengthCell(p.distance_error_m, MeanAbsolute); }}},
      scored, triggered);
  obstacles.notes = {
      "Ours are simulated, and the published figures are from a real robot.",
      "Under each method's name: our scored frames and pixels, 0.2 to 0.6 m ahead.",
      "Triggered: the paper's whole region, on the frames that ipm-mrf's trigger lets through.",
      "Strict figures ignore no pixel, as in the paper. Distance errors are over frames with a "
      "detection."};
  return {
      obstacles,
      BesidePublished("Table 2: changes of floor",
                      {{"false positive rate",
                        "ipm-floors",
                        {"0.0%", "17.6%"},
                        [](Pooled p) { return PercentCell(p.hazard_free_false_positive_rate); }}},
                      scored, triggered),
      BesidePublished(
          "Table 3: time (published on an i7-2600)",
          {{"median a frame",
            kObstacles,
            {"87.9 ms", "136.0 ms"},
            [](Pooled p) { return p.time ? fmt::format("{:.1f} ms", p.time->median_ms) : "-"; }}},
          scored, triggered),
      ByObstacle(scored), Figure2a()};
}

}  // namespace stepbench
