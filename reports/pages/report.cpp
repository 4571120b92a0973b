#include "reports/pages/report.h"

#include "reports/pages/csv.h"
#include "reports/pages/html.h"
#include "reports/pages/summary_json.h"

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
