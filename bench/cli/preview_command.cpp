#include <cmath>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/overlay.h"
#include "bench/suite.h"
#include "core/image_file.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

constexpr int kCellPx = 320;
constexpr int kCaptionPx = 18;

// Takes experiments in turn. Within one, both the trial and the condition change from cell to cell.
std::vector<TrialSpec> SheetTrials(const Suite& suite, int count) {
  const int experiments = static_cast<int>(suite.experiments().size());
  std::vector<TrialSpec> specs;
  for (int e = 0; e < experiments; ++e) {
    const Experiment& experiment = suite.experiments()[e];
    const int conditions = static_cast<int>(experiment.setups.size());
    const int trials = experiment.setups.front().trials;
    const int cells = std::min((count + experiments - 1 - e) / experiments, conditions * trials);
    for (int i = 0; i < cells; ++i) {
      const int c = (i + i / std::lcm(conditions, trials)) % conditions;
      specs.push_back({experiment.name, e, experiment.setups[c].condition, c, 0, i % trials});
    }
  }
  return specs;
}

cv::Mat3b SheetCell(const Suite& suite, const TrialSpec& spec, const std::string& show) {
  const std::unique_ptr<Simulation> simulation = suite.Simulate(spec);
  const SequenceTruth truth = simulation->Truth();
  const Capture capture =
      simulation->Read(truth.ExampleFrame(), {.colour = show != "depth", .depth = true}, true);
  cv::Mat3b picture =
      show == "depth" ? DepthPicture(*capture.frame.depth) : capture.frame.colour->bgr;
  if (show == "truth") {
    picture = DrawScored(picture, cv::Mat1b::zeros(picture.size()),
                         {*capture.truth, truth.tasks.front()});
  }

  std::string caption = fmt::format("#{}", spec.trial);
  for (const auto& [key, value] : spec.condition) {
    caption +=
        key == kHeightKey ? fmt::format("  {:g} cm", 100 * *value.Number()) : "  " + value.Text();
  }
  cv::Mat3b cell;
  cv::copyMakeBorder(Shrunk(picture, kCellPx), cell, 2, kCaptionPx, 2, 2, cv::BORDER_CONSTANT,
                     cv::Scalar::all(255));
  cv::putText(cell, caption, {4, cell.rows - 5}, cv::FONT_HERSHEY_SIMPLEX, 0.4, cv::Scalar::all(40),
              1, cv::LINE_AA);
  return cell;
}

// Left to right, as text is set.
cv::Mat3b LayOutSheet(const std::vector<cv::Mat3b>& cells) {
  const int width = cells.front().cols * static_cast<int>(std::ceil(std::sqrt(1.5 * cells.size())));
  std::vector<cv::Rect> places;
  cv::Rect used;
  cv::Point next;
  for (const cv::Mat3b& cell : cells) {
    if (next.x + cell.cols > width) {
      next = {0, used.height};
    }
    used |= places.emplace_back(next, cell.size());
    next.x += cell.cols;
  }
  cv::Mat3b sheet(used.size(), cv::Vec3b::all(255));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    cells[i].copyTo(sheet(places[i]));
  }
  return sheet;
}

}  // namespace

ExitStatus PreviewCommand(const Arguments& arguments, const Console& console) {
  const Suite suite(arguments.suite, arguments.Overrides());
  RequireImageFormat(arguments.output);
  const OutputOptions output = OutputOf(arguments);
  PrepareOutputFile(output, FileFormat::kPicture);
  const std::vector<TrialSpec> specs = SheetTrials(suite, arguments.count);
  std::vector<cv::Mat3b> cells(specs.size());
  {
    Progress progress(console, "Frames", specs.size());
    ParallelFor(static_cast<int>(specs.size()), [&](int i) {
      cells[i] = SheetCell(suite, specs[i], arguments.show);
      progress.Advance();
    });
  }
  WriteOutputFile(output, FileFormat::kPicture,
                  EncodeImage(output.path.extension(), LayOutSheet(cells)));
  console.out << fmt::format("Wrote {} frames to {}\n", cells.size(), arguments.output.string());
  return kFine;
}

}  // namespace stepbench
