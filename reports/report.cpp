#include "reports/report.h"

#include "reports/csv.h"
#include "reports/html.h"
#include "reports/summary_json.h"

namespace stepbench {

Summary WriteReports(const std::filesystem::path& run, const std::vector<TrialRecord>& records) {
  Summary summary = Summarise(records, LoadIdentities(run));
  WriteJson(run / "summary.json", SummaryToJson(summary));
  WriteFile(run / "summary.csv", SummaryCsv(summary));
  WriteFile(run / "frames.csv", FramesCsv(records));
  WriteFile(run / "report.html", ReportHtml(run, summary));
  return summary;
}

}  // namespace stepbench
