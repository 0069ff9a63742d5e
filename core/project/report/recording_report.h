#pragma once

#include "core/project/report/pane_pictures.h"

namespace sidelobe {

/// All that has been computed for the report on one recording.
struct ReportMatter {
    std::string file; ///< as it is shown
    size_t channelsInFile = 0;
    std::vector<ChannelAnalysis> channels;
    std::vector<PanePicture> pictures;
    Properties settings;

    Status status() const;
    /// Each begins with its channel.
    std::vector<std::string> problems() const;
    JobReport report() const;
};

/// Applies the plan to one recording, and draws the panes that are ticked for the report. Its spectra are
/// always cross-checked. Unless the plan names channels, the workspace's choices for a report do.
ReportMatter gatherReport(Plan plan, const std::shared_ptr<const Recording>& recording, Backends backends,
                          const Control& control);

/// The first page, and after it the workspace's pages as they are laid out. It computes nothing, so the
/// workspace may differ from the plan's in its notes, its choices and the panes that are left out.
Document reportOf(const ReportMatter& matter, Workspace workspace);

/// Both, into a .html or .pdf file.
ReportMatter saveRecordingReport(const Path& path, const Plan& plan,
                                 const std::shared_ptr<const Recording>& recording, Backends backends,
                                 const Control& control);

} // namespace sidelobe
