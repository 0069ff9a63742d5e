#pragma once

// What the panes of a workspace show of a recording, without a window.

#include "core/present/document.h"
#include "core/project/batch/channel_results.h"

namespace sidelobe {

struct PanePicture {
    Pane pane; ///< see contentOf()
    std::vector<PlotPane> plots;
    std::vector<DocumentTable> tables;
    std::string remark; ///< how it was made
    std::vector<std::string> problems;
    JobReport report;
};

/// The same for any two panes that show the same.
Pane contentOf(Pane pane);

/// The active channel, and then the others that are chosen.
std::vector<ChannelRef> chosenIn(const Workspace& workspace);

/// Whether the plan's recording takes the place of that file.
bool isOwnFile(const Plan& plan, int file);

/// Of each pane that is ticked for the report and is no measurement, in one pass. One that follows the list
/// shows the `measured` channels, and any that are chosen in other files.
std::vector<PanePicture> drawPanes(const Plan& plan, const std::shared_ptr<const Recording>& recording,
                                   std::span<const ChannelAnalysis> measured, Backends backends,
                                   const Control& control);

} // namespace sidelobe
