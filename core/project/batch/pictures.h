#pragma once

#include "core/analyses/origin.h"
#include "core/base/figure.h"
#include "core/compute/backend.h"

namespace sidelobe {

// The overview of a channel in a report. Each gives one pane, or none if there is nothing to draw.

/// The least and the greatest sample of each column.
std::vector<PlotPane> waveformPictures(Backend& backend, const Origin& origin, JobReport& report,
                                       const Control& control);

std::vector<PlotPane> spectrogramPictures(Backend& backend, const Origin& origin, JobReport& report,
                                          const Control& control);

} // namespace sidelobe
