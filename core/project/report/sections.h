#pragma once

// The parts of the report on one recording.

#include "core/project/report/recording_report.h"

namespace sidelobe {

/// What was measured, by whom and when, every verdict, the notes, the place to sign and the warnings.
std::vector<DocumentSection> firstPage(const ReportMatter& matter, const ReportChoices& choices,
                                       const std::string& notes);

/// The panes that are ticked for the report, page by page. One that shows the same as an earlier one is left
/// out.
std::vector<DocumentSection> pageSections(const ReportMatter& matter, const Workspace& workspace,
                                          size_t tableRows);

} // namespace sidelobe
