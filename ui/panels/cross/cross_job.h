#pragma once

#include "core/analyses/cross/cross_results.h"
#include "ui/dialogs/trace_plot.h"
#include "ui/session/session.h"

namespace sidelobe::ui {

/// All that the view of two channels follows from.
struct CrossRequest {
    CrossOrigin origin;
    CrossView view = CrossView::H1;
    BackendChoice backend = BackendChoice::Auto;
    bool operator==(const CrossRequest&) const = default;
};

struct CrossPane {
    PlotAxis x;
    PlotAxis y;
    TracePlot::Content content;
};

struct CrossOutcome {
    CrossRequest request;
    std::shared_ptr<const CrossSpectra> spectra; ///< one of these two is null
    std::shared_ptr<const Correlation> correlation;
    std::vector<CrossPane> panes;
    QString summary;
    std::vector<std::string> warnings;

    sidelobe::Table table() const;
};

/// Every channel that is open, in the order of the list.
std::vector<ChannelRef> openChannels(const Session& session);

/// The input and the output: the user's choice, or else the first two from the active file on. None if there
/// are no two.
std::optional<std::array<ChannelRef, 2>> chosenPair(const Session& session);

/// Throws an Error that says why there is nothing to show.
CrossRequest crossRequestOf(const Session& session);

/// Takes the spectra of an earlier outcome if they still hold.
CrossOutcome computeCross(Backend& backend, const CrossRequest& request, const CrossOutcome* earlier,
                          const Control& control);

} // namespace sidelobe::ui
