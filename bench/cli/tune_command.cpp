#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/tuning.h"
#include "reports/text_table.h"

namespace stepbench {

ExitStatus TuneCommand(const Arguments& arguments, const Console& console) {
  const Tuner tuner(arguments.suite, arguments.Overrides(), arguments.keys);
  const OutputOptions output = OutputOf(arguments);
  PrepareOutputFile(output, FileFormat::kToml);
  const std::vector<Candidate> candidates = tuner.Search(arguments.budget, console);
  const Candidate& start = candidates.front();
  const Candidate& best = *std::ranges::max_element(candidates, {}, &Candidate::merit);

  std::string toml =
      fmt::format("# The best of {} candidates on the tuning streams: merit {:.3f}, from {:.3f}.\n",
                  candidates.size(), best.merit, start.merit);
  std::vector<std::vector<std::string>> table = {{"option", "before", "tuned"}};
  for (const Setting& setting : best.settings.all()) {
    toml += fmt::format("{} = {}\n", setting.key, setting.value.Toml());
    table.push_back(
        {setting.key, start.settings.Find(setting.key)->value.Toml(), setting.value.Toml()});
  }
  table.push_back({"merit", fmt::format("{:.3f}", start.merit), fmt::format("{:.3f}", best.merit)});
  WriteOutputFile(output, FileFormat::kToml, toml);
  console.out << AlignColumns(table)
              << fmt::format("\nWrote {}: put its lines at the top of a suite.\n",
                             arguments.output.string());
  return kFine;
}

}  // namespace stepbench
