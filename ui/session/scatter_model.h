#pragma once

#include "core/base/figure.h"
#include "ui/session/pane_model.h"
#include "ui/session/scan_runner.h"

namespace sidelobe::ui {

/// The selected samples of a pane's second channel against those of its first, or Q against I.
class ScatterModel : public PaneModel {
public:
    ScatterModel(Session& session, Pane pane);

    void update() override;

    /// It has no image until there is one.
    const PlotPane& plot() const { return plot_; }
    /// Why there will be none.
    const QString& problem() const { return problem_; }

private:
    struct Side {
        ChannelPointer channel;
        SampleRange range;
        bool operator==(const Side&) const = default;
    };

    std::vector<Side> sides_;
    PlotPane plot_;
    QString problem_;
    ScanRunner runner_;
};

} // namespace sidelobe::ui
