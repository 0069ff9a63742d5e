#pragma once

#include "core/compute/products_job.h"
#include "core/spectra/framing.h"

namespace sidelobe {

/// The job of Welch's cross spectra.
struct CrossFraming {
    Resolution resolution;
    Scale scale = Scale::Density; ///< or Power
    SampleRange range;            ///< one that is no longer than a frame has lost its missing ends
    ProductsJob job;
};

/// For channels on one clock, whose rate and centre are those of the first. `backend` computes those that are
/// derived, where their ends must be looked at.
CrossFraming crossFraming(Backend& backend, std::span<const Channel* const> channels, bool matrix,
                          SampleRange range, AnalysisSettings settings);

/// Names a pair in a message about a channel, which puts the outer quotes around it.
std::string eitherName(const Channel& input, const Channel& output);

} // namespace sidelobe
