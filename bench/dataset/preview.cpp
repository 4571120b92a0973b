#include <cmath>
#include <numeric>

#include "bench/catalogue.h"
#include "bench/output/output_file.h"
#include "bench/progress.h"
#include "bench/scoring/overlay.h"
#include "core/io/image_file.h"
#include "sim/simulation.h"

namespace stepbench {
namespace {

constexpr int kCellPx = 320;
constexpr int kCaptionPx = 16;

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
      specs.push_back({experiment.name, e, experiment.setups[c].condition, c, 0,
                       experiment.setups[c].first_trial + i % trials});
    }
  }
  return specs;
}

cv::Mat3b LeftInfrared(StagedTrial& trial, const Setup& setup, int frame) {
  auto* simulation = dynamic_cast<Simulation*>(&trial);
  if (simulation == nullptr || !setup.world.rig.depth.stereo) {
    throw InputError("--show infrared needs a rig with rig.depth_sensor.method = \"stereo\".");
  }
  cv::Mat3b picture;
  cv::cvtColor(simulation->Infrared(frame).left, picture, cv::COLOR_GRAY2BGR);
  return picture;
}

// "park, wet gravel, dusk, leaves"
std::string DrawnCaption(const Condition& drawn) {
  const auto of = [&](std::string_view key) {
    const auto found = std::ranges::find(drawn, key, &Condition::value_type::first);
    return found != drawn.end() ? found->second : Value{std::string()};
  };
  std::vector<std::string> words = {of("place").Text(),
                                    (of("wetness").Number() > 0 ? "wet " : "") + of("floor").Text(),
                                    of("light").Text(), of("look_alike").Text()};
  std::erase_if(words, [](const std::string& word) { return word.empty() || word == "none"; });
  return fmt::to_string(fmt::join(words, ", "));
}

cv::Mat3b SheetCell(const Suite& suite, const TrialSpec& spec, const std::string& show) {
  const std::unique_ptr<StagedTrial> trial = suite.Stage(spec);
  const SequenceTruth truth = trial->Truth();
  const Capture capture = trial->Read(truth.ExampleFrame(),
                                      {.colour = show != "depth", .depth = show == "depth"}, true);
  cv::Mat3b picture =
      show == "depth" ? DepthPicture(*capture.frame.depth) : capture.frame.colour->bgr;
  if (show == "infrared") {
    picture = LeftInfrared(*trial, suite.SetupOf(spec), truth.ExampleFrame());
  } else if (show == "truth") {
    picture = DrawScored(picture, cv::Mat1b::zeros(picture.size()),
                         {*capture.truth, truth.tasks.front()});
  }

  std::string caption = fmt::format("#{}", spec.trial);
  for (const auto& [key, value] : spec.condition) {
    caption +=
        key == kHeightKey ? fmt::format("  {:g} cm", 100 * *value.Number()) : "  " + value.Text();
  }
  cv::Mat3b cell;
  cv::copyMakeBorder(Shrunk(picture, kCellPx), cell, 2, 2 * kCaptionPx, 2, 2, cv::BORDER_CONSTANT,
                     cv::Scalar::all(255));
  for (int row = cell.rows - 5 - kCaptionPx;
       const std::string& line : {caption, DrawnCaption(truth.drawn)}) {
    cv::putText(cell, line, {4, row}, cv::FONT_HERSHEY_SIMPLEX, 0.4, cv::Scalar::all(40), 1,
                cv::LINE_AA);
    row += kCaptionPx;
  }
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

int Preview(const PreviewOptions& options, Observer& observer) {
  RequireWithin("--count", options.count, 1, 400);
  if (options.show != "colour" && options.show != "depth" && options.show != "truth" &&
      options.show != "infrared") {
    throw InputError("--show is {}, but must be colour, depth, truth or infrared.", options.show);
  }
  const Suite suite = LoadSuite(options.suite.name, options.suite.overrides);
  const OutputOptions output = OutputOf(options.output, {options.suite});
  RequireImageFormat(output.path);
  PrepareOutputFile(output, FileFormat::kPicture);
  const std::vector<TrialSpec> specs = SheetTrials(suite, options.count);
  std::vector<cv::Mat3b> cells(specs.size());
  Progress progress(observer, "Frames", specs.size());
  ParallelFor(static_cast<int>(specs.size()), [&](int i) {
    cells[i] = SheetCell(suite, specs[i], options.show);
    progress.Advance();
  });
  WriteOutputFile(output, FileFormat::kPicture,
                  EncodeImage(output.path.extension(), LayOutSheet(cells)));
  return static_cast<int>(cells.size());
}

}  // namespace stepbench
