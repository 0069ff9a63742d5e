#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// The spectrum or the curves, with what was measured. There is none if there is nothing to draw.
std::vector<PlotPane> panesOf(const Result& result);

/// With a title. The main curves of several results are drawn over each other, and their images below each
/// other.
Figure figureOf(std::span<const Result> results);

} // namespace sidelobe
