#pragma once

// The plots of each kind of pane: first for each channel, and then for all together.

#include "core/project/report/pane_pictures.h"

namespace sidelobe {

/// One channel of a pane, and what has been computed of it.
struct Drawn {
    Origin origin;
    double startSeconds = 0;
    std::optional<Result> spectrum;
    std::vector<PlotPane> plots;
    double rms = NAN;
    std::string problem;
    JobReport report;
};

void compute(Backend& backend, const Workspace& workspace, const Pane& pane, Drawn& drawn,
             const Control& control);

/// Fills in the picture for its pane.
void compose(PanePicture& picture, const Workspace& workspace, std::vector<Drawn> channels,
             const Control& control);

/// Such as "1 kHz, 0.5 V peak", from the result of `spectrum`.
std::string strongestToneText(const Result& spectrum);

} // namespace sidelobe
