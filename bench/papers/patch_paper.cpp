#include "bench/papers/patch_paper.h"

#include <set>

#include <fmt/format.h>

#include "bench/training/recipe.h"

namespace stepbench {
namespace {

using Cells = std::vector<std::string>;

struct PublishedVariant {
  std::string_view recipe;
  MacroScores table_2;
  std::optional<MacroScores> table_3;
};

constexpr std::array<PublishedVariant, 10> kPublishedVariants = {{
    {"paper variant=1", {0.149, 0.333, 0.206}},
    {"paper variant=2", {0.871, 0.835, 0.850}},
    {"paper variant=3", {0.969, 0.955, 0.961}, {{0.331, 0.780, 0.456}}},
    {"paper variant=4", {0.957, 0.957, 0.956}, {{0.599, 0.486, 0.534}}},
    {"paper variant=5", {0.964, 0.955, 0.959}, {{0.512, 0.684, 0.560}}},
    {"paper variant=6", {0.151, 0.333, 0.208}},
    {"paper variant=7", {0.883, 0.796, 0.821}},
    {"paper variant=8", {0.973, 0.968, 0.970}, {{0.196, 0.470, 0.274}}},
    {"paper variant=9", {0.976, 0.970, 0.973}, {{0, 0, 0}}},
    {"paper variant=10", {0.984, 0.981, 0.983}, {{0.327, 0.693, 0.432}}},
}};

struct VariantChange {
  std::string_view name;
  std::string_view recipe;
  std::string_view experiment = "patch-low";
};

constexpr std::array<VariantChange, 10> kVariantChanges = {{
    {"training seed 1, as above", "paper variant=5"},
    {"training seed 2", "paper training.seed=2"},
    {"training seed 3", "paper training.seed=3"},
    {"padded network", "paper padded=true"},
    {"RANSAC normals", "paper normals=ransac"},
    {"mined by truth", "paper mining.method=truth"},
    {"no patches beside steps", "paper mining.beside_share=0"},
    {"tested on iphone-lidar", "paper variant=5", "patch-phone"},
    {"tested on drops", "paper variant=5", "patch-drops"},
    {"scored beyond 5 m too", "paper variant=5", "patch-far"},
}};

std::set<std::string> PatchPaperRecipes() {
  std::set<std::string> recipes;
  for (const PublishedVariant& variant : kPublishedVariants) {
    recipes.emplace(variant.recipe);
  }
  for (const VariantChange& change : kVariantChanges) {
    recipes.emplace(change.recipe);
  }
  return recipes;
}

// The paper's section 4.4: every pixel is a step or not, with no tolerance and nothing ignored.
struct StrictTally {
  double found = 0;
  double marked = 0;
  double truths = 0;
  double image_f1_sum = 0;
  int images = 0;

  void Add(const PixelCounts& counts) {
    const int right = counts.true_positives[kDefaultThreshold];
    const int positives = right + counts.false_positives[kDefaultThreshold];
    found += right;
    marked += positives;
    truths += counts.truths;
    image_f1_sum += 2.0 * right / std::max(positives + counts.truths, 1);
    ++images;
  }
};

bool HasAxisValue(const TrialRecord& record, std::string_view key, const Value& value) {
  return std::ranges::count(record.condition, std::pair(std::string(key), value)) > 0;
}

StrictTally TallyStrictly(const std::vector<TrialRecord>& records, std::string_view experiment,
                          std::string_view recipe, std::optional<double> height_m = {}) {
  StrictTally tally;
  for (const TrialRecord& record : records) {
    if (record.experiment == experiment && record.detector == "patch-cnn" &&
        HasAxisValue(record, "detector.patch-cnn.recipe", {std::string(recipe)}) &&
        (!height_m || HasAxisValue(record, kHeightKey, {*height_m}))) {
      for (const FrameRecord& frame : record.frames) {
        tally.Add(frame.strict_pixels);
      }
    }
  }
  return tally;
}

std::string RatioCell(double part, double whole = 1) {
  return whole > 0 ? fmt::format("{:.3f}", part / whole) : "-";
}

Cells MacroCells(const MacroScores& scores) {
  return {RatioCell(scores.precision), RatioCell(scores.recall), RatioCell(scores.f1)};
}

std::string PooledF1Cell(const StrictTally& tally) {
  return RatioCell(2 * tally.found, tally.marked + tally.truths);
}

Cells StrictCells(const StrictTally& tally) {
  return {RatioCell(tally.found, tally.marked), RatioCell(tally.found, tally.truths),
          PooledF1Cell(tally), RatioCell(tally.image_f1_sum, tally.images)};
}

Cells JoinCells(std::initializer_list<Cells> parts) {
  Cells row;
  std::ranges::copy(std::views::join(parts), std::back_inserter(row));
  return row;
}

Cells VariantName(int variant) {
  const Architecture architecture = Architecture::OfVariant(variant);
  return {fmt::format("#{} {}, {} px", variant, architecture.inputs.Text(), architecture.patch_px)};
}

// Precision, recall, F1, and how the training went.
Cells HeldOutCells(const TrainingResults& networks, std::string_view recipe) {
  const auto found = networks.find(recipe);
  if (found == networks.end()) {
    return {"-", "-", "-", "-"};
  }
  const TrainingResult& result = found->second;
  return JoinCells({MacroCells(result.HeldOut().Macro()),
                    {fmt::format("{}{}{}", result.learning_rate, result.fell_back ? "*" : "",
                                 result.validation.Collapsed() ? " collapsed" : "")}});
}

ExtraTable PatchTable2(const TrainingResults& networks) {
  ExtraTable table{"Table 2: patches of held-out scenes, means over the three classes",
                   {{"", "precision", "recall", "F1", "rate", "published P", "R", "F1"}},
                   {"Ours are simulated, and the published figures are from a real phone.",
                    "A star marks a collapse at the paper's learning rate of 0.01, and a second "
                    "run at 0.001."}};
  for (int variant = 0; const PublishedVariant& published : kPublishedVariants) {
    table.rows.push_back(
        JoinCells({VariantName(++variant), HeldOutCells(networks, published.recipe),
                   MacroCells(published.table_2)}));
  }
  return table;
}

ExtraTable PatchTable3(const std::vector<TrialRecord>& records) {
  ExtraTable table{"Table 3: pixels within 5 m, with no tolerance",
                   {{"", "precision", "recall", "F1", "F1 per image", "published P", "R", "F1"}},
                   {"Trained on iphone-lidar depth, and tested in other scenes.",
                    "The published F1 is below that of its precision and recall, as a mean over "
                    "images would be."}};
  for (int variant = 0; const PublishedVariant& published : kPublishedVariants) {
    ++variant;
    if (published.table_3) {
      table.rows.push_back(JoinCells(
          {VariantName(variant), StrictCells(TallyStrictly(records, "patch-low", published.recipe)),
           MacroCells(*published.table_3)}));
    }
  }
  return table;
}

ExtraTable ChangesToVariant5(const TrainingResults& networks,
                             const std::vector<TrialRecord>& records) {
  ExtraTable table{"Variant 5 with one thing changed",
                   {{"", "Table 2 F1", "rate", "Table 3 P", "R", "F1", "F1 per image"}},
                   {"The padded network cannot be run densely, so it has no Table 3."}};
  for (const auto& [name, recipe, experiment] : kVariantChanges) {
    const Cells held_out = HeldOutCells(networks, recipe);
    table.rows.push_back(JoinCells({{std::string(name), held_out[2], held_out[3]},
                                    StrictCells(TallyStrictly(records, experiment, recipe))}));
  }
  return table;
}

ExtraTable HeightSeries(std::string title, std::string_view experiment,
                        const std::vector<TrialRecord>& records) {
  std::set<double> heights_m;
  for (const TrialRecord& record : records) {
    for (const auto& [key, value] : record.condition) {
      if (record.experiment == experiment && key == kHeightKey) {
        heights_m.insert(value.Number().value());
      }
    }
  }
  ExtraTable table{std::move(title), {{""}}};
  for (const double height_m : heights_m) {
    table.rows[0].push_back(fmt::format("{:.3g} cm", 100 * height_m));
  }
  for (int variant = 0; const PublishedVariant& published : kPublishedVariants) {
    Cells row = VariantName(++variant);
    for (const double height_m : heights_m) {
      row.push_back(PooledF1Cell(TallyStrictly(records, experiment, published.recipe, height_m)));
    }
    if (TallyStrictly(records, experiment, published.recipe).images > 0) {
      table.rows.push_back(row);
    }
  }
  return table;
}

}  // namespace

void TrainPatchPaperNetworks(Observer& observer) {
  std::set<std::string> lacking = PatchPaperRecipes();
  std::erase_if(
      lacking, [](const std::string& line) { return Recipe::FromLine(line).Cached().has_value(); });
  for (int done = 0; const std::string& line : lacking) {
    observer.Note(fmt::format("Training {} of {}: {}", ++done, lacking.size(), line));
    std::ignore = Recipe::FromLine(line).Train(observer);
  }
}

TrainingResults CachedPatchPaperNetworks() {
  TrainingResults networks;
  for (const std::string& line : PatchPaperRecipes()) {
    if (std::optional<TrainingResult> cached = Recipe::FromLine(line).Cached()) {
      networks.emplace(line, *std::move(cached));
    }
  }
  return networks;
}

std::vector<ExtraTable> PatchPaperTables(const TrainingResults& networks,
                                         const std::vector<TrialRecord>& records) {
  return {PatchTable2(networks), PatchTable3(records), ChangesToVariant5(networks, records),
          HeightSeries("Figure 14: Table 3's F1 by height", "patch-low", records),
          HeightSeries("Figure 13: the same F1 on high steps", "patch-high", records)};
}

}  // namespace stepbench
