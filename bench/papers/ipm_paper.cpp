#include "bench/papers/ipm_paper.h"

#include <functional>

#include <fmt/format.h>

#include "detectors/common/plane_homography.h"
#include "reports/analysis/outcome.h"
#include "reports/analysis/summary.h"

namespace stepbench {
namespace {

// The paper's methods. Any other detector of the run follows them, with no published column.
constexpr std::array<std::string_view, 2> kMethods = {"ipm-mrf", "flow-mrf"};

std::vector<std::string> MethodsOf(const std::vector<TrialRecord>& records) {
  std::vector<std::string> methods(kMethods.begin(), kMethods.end());
  for (const TrialRecord& record : records) {
    if (std::ranges::count(methods, record.detector) == 0) {
      methods.push_back(record.detector);
    }
  }
  return methods;
}

using Frames = std::vector<FrameRecord>;

// One method's frames of one experiment: those with the obstacle, or those of a floor without one.
Frames FramesOf(const std::vector<TrialRecord>& records, std::string_view experiment,
                std::string_view method) {
  Frames frames;
  for (const TrialRecord& record : records) {
    if (record.experiment == experiment && record.detector == method) {
      std::ranges::copy(record.frames.empty() ? record.control_frames : record.frames,
                        std::back_inserter(frames));
    }
  }
  return frames;
}

// The paper scores its whole region, but only on frames after the trigger has fired. ipm-mrf's
// trigger picks the frames for every method.
Frames TriggeredFramesOf(const std::vector<TrialRecord>& records, std::string_view experiment,
                         std::string_view method) {
  const std::string whole_region = fmt::format("{}-region", experiment);
  const Frames triggers = FramesOf(records, whole_region, kMethods[0]);
  const Frames all = FramesOf(records, whole_region, method);
  Frames frames;
  for (std::size_t i = 0; i < std::min(all.size(), triggers.size()); ++i) {
    if (!triggers[i].skipped) {
      frames.push_back(all[i]);
    }
  }
  return frames;
}

// An empty summary if the run left that part out.
DetectorSummary PartOf(const Summary& summary, std::string_view experiment,
                       std::string_view detector) {
  const auto found = std::ranges::find_if(summary.detectors, [&](const DetectorSummary& part) {
    return part.experiment == experiment && part.detector == detector;
  });
  return found == summary.detectors.end() ? DetectorSummary() : *found;
}

std::string PercentCell(std::optional<double> share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "-";
}

std::string PercentCell(const std::optional<Estimate>& share) {
  return PercentCell(share ? std::optional(share->value) : std::nullopt);
}

std::string LengthCell(std::optional<double> length_m) {
  return length_m ? fmt::format("{:.1f} cm", 100 * *length_m) : "-";
}

using Cell = std::function<std::string(const Frames&)>;
using ShareOfFrame = std::function<Share(const FrameRecord&)>;

ShareOfFrame ShareBy(Share FrameShares::* figure) {
  return [=](const FrameRecord& frame) { return SharesOf(frame, Task::kObstacle).*figure; };
}

Cell Pooled(const ShareOfFrame& share_of) {
  return [=](const Frames& frames) {
    Share sum;
    for (const FrameRecord& frame : frames) {
      sum += share_of(frame);
    }
    return PercentCell(sum.Ratio());
  };
}

// The frames' values, where they have one, in ascending order.
template <typename ValueOf>
std::vector<double> SortedValues(const Frames& frames, const ValueOf& value_of) {
  std::vector<double> values;
  for (const FrameRecord& frame : frames) {
    if (const std::optional<double> value = value_of(frame)) {
      values.push_back(*value);
    }
  }
  std::ranges::sort(values);
  return values;
}

Cell MeanOverFrames(const ShareOfFrame& share_of) {
  return [=](const Frames& frames) {
    const auto spread =
        SpreadOf(SortedValues(frames, [&](const FrameRecord& f) { return share_of(f).Ratio(); }));
    return spread ? PercentCell(spread->mean) : "-";
  };
}

Cell DistanceError(auto ErrorSpread::* part) {
  return [=](const Frames& frames) {
    const auto spread = SpreadOf(SortedValues(frames, [](const FrameRecord& f) {
      return f.distance_m ? std::optional(*f.distance_m - f.true_distance_m) : std::nullopt;
    }));
    return spread ? LengthCell((*spread).*part) : "-";
  };
}

Cell TimeQuantile(double probability, bool found_only) {
  return [=](const Frames& frames) {
    const std::vector<double> times_ms = SortedValues(frames, [&](const FrameRecord& f) {
      return found_only && !f.distance_m ? std::nullopt : f.time_ms;
    });
    return times_ms.empty() ? "-" : fmt::format("{:.1f} ms", Quantile(times_ms, probability));
  };
}

// Eq. 15 divides by all pixels, not by those of the floor.
Share FalseOverAllPixels(const FrameRecord& frame) {
  const Share positives = SharesOf(frame, Task::kObstacle).strict_precision;
  return {positives.total - positives.count,
          frame.strict_pixels.truths + frame.strict_pixels.others};
}

struct PaperFigure {
  std::string_view name;
  Cell ours;
  std::array<std::string_view, 2> published;
};

ExtraTable BesidePublished(std::string title, const std::vector<TrialRecord>& records,
                           std::string_view experiment, const std::vector<PaperFigure>& figures) {
  const std::vector<std::string> methods = MethodsOf(records);
  ExtraTable table{std::move(title), {{""}}};
  for (const PaperFigure& figure : figures) {
    table.rows.emplace_back(1, std::string(figure.name));
  }
  for (std::size_t m = 0; m < methods.size(); ++m) {
    const auto add_column = [&](std::string_view heading, const auto& cell_of) {
      table.rows[0].emplace_back(heading);
      for (std::size_t i = 0; i < figures.size(); ++i) {
        table.rows[i + 1].emplace_back(cell_of(figures[i]));
      }
    };
    const Frames scored = FramesOf(records, experiment, methods[m]);
    const Frames triggered = TriggeredFramesOf(records, experiment, methods[m]);
    add_column(methods[m], [&](const PaperFigure& figure) { return figure.ours(scored); });
    add_column("triggered", [&](const PaperFigure& figure) { return figure.ours(triggered); });
    if (m < kMethods.size()) {
      add_column("published", [&](const PaperFigure& figure) { return figure.published[m]; });
    }
  }
  return table;
}

ExtraTable Table1(const std::vector<TrialRecord>& records) {
  ExtraTable table = BesidePublished(
      "Table 1: obstacles", records, "ipm-obstacles",
      {{"frames", [](const Frames& frames) { return std::to_string(frames.size()); }},
       {"  not triggered", Pooled([](const FrameRecord& f) { return Share{f.skipped, 1}; })},
       {"  nothing found", Pooled([](const FrameRecord& f) { return Share{!f.distance_m, 1}; })},
       {"precision", Pooled(ShareBy(&FrameShares::precision))},
       {"  strict", Pooled(ShareBy(&FrameShares::strict_precision)), {"81.4%", "57.5%"}},
       {"  strict, frame mean", MeanOverFrames(ShareBy(&FrameShares::strict_precision))},
       {"recall", Pooled(ShareBy(&FrameShares::recall))},
       {"  strict", Pooled(ShareBy(&FrameShares::strict_recall)), {"74.4%", "37.6%"}},
       {"  strict, frame mean", MeanOverFrames(ShareBy(&FrameShares::strict_recall))},
       {"false positive rate", Pooled(ShareBy(&FrameShares::false_positive_rate))},
       {"  of all pixels", Pooled(FalseOverAllPixels), {"5.9%", "14.2%"}},
       {"distance error", DistanceError(&ErrorSpread::mean), {"1.6 cm", "9.9 cm"}},
       {"  deviation", DistanceError(&ErrorSpread::sd), {"5.8 cm", "11.4 cm"}},
       {"  mean absolute", DistanceError(&ErrorSpread::mean_abs)}});
  table.notes = {
      "Ours are simulated, and the published figures are from a real robot.",
      "Under each method's name: our scored frames and pixels, 0.2 to 0.6 m ahead.",
      "Triggered: the paper's whole region, on the frames that ipm-mrf's trigger lets through.",
      "Strict figures ignore no pixel, as in the paper."};
  return table;
}

ExtraTable ByObstacle(const std::vector<TrialRecord>& records) {
  const Summary summary = Summarise(records);
  ExtraTable table{"By obstacle: detected, precision, recall, mean absolute distance error",
                   {{""}}};
  std::vector<DetectorSummary> parts;
  for (const std::string& method : MethodsOf(records)) {
    table.rows[0].insert(table.rows[0].end(), {method, "", "", ""});
    parts.push_back(PartOf(summary, "ipm-obstacles", method));
  }
  const std::vector<SummaryRow>& conditions =
      std::ranges::max_element(parts, {}, [](const DetectorSummary& part) {
        return part.rows.size();
      })->rows;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const Condition& condition = conditions[i].condition;
    std::vector<std::string>& cells = table.rows.emplace_back(
        1, condition.size() == 1 ? condition[0].second.Text() : ConditionText(condition));
    for (const DetectorSummary& part : parts) {
      const SummaryRow row = part.rows.empty() ? SummaryRow() : part.rows[i];
      cells.insert(
          cells.end(),
          {PercentCell(row.detection_rate), PercentCell(row.pooled.precision),
           PercentCell(row.pooled.recall),
           row.pooled.distance_error_m ? LengthCell(row.pooled.distance_error_m->mean_abs) : "-"});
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
  return {
      Table1(records),
      BesidePublished("Table 2: changes of floor", records, "ipm-floors",
                      {{"false positive rate", Pooled(FalseOverAllPixels), {"0.0%", "17.6%"}}}),
      BesidePublished("Table 3: time a frame (published: on an i7-2600)", records, "ipm-obstacles",
                      {{"median", TimeQuantile(0.5, false)},
                       {"median, if found", TimeQuantile(0.5, true), {"87.9 ms", "136.0 ms"}},
                       {"95th percentile", TimeQuantile(0.95, false)}}),
      ByObstacle(records), Figure2a()};
}

}  // namespace stepbench
