#pragma once

#include "core/analyses/deviation/baseline.h"
#include "core/analyses/spectral/spectrum_results.h"

namespace sidelobe {

struct Learnt {
    /// A channel of a recording that differs from the others, and was left out.
    struct Odd {
        std::string file;
        std::string channel;
        std::string reason; ///< a whole sentence, which names both
        std::vector<crowd::Deviation> findings;
    };

    Baseline baseline;
    std::vector<Odd> odd;
    /// Its warnings tell of the odd ones too.
    JobReport report;

    /// What was learnt, and from how many recordings, in a sentence.
    std::string summary() const;
    /// That, and the warnings.
    std::string text() const;
};

/// The mean densities of the channels of one recording.
using SpectraOf = std::function<std::vector<ChannelSpectrum>(size_t recording, const Control&)>;

/// Memory does not grow with the number of recordings. Throws an Error that names the first whose channels,
/// units or frames do not fit those of the others.
Learnt learnFrom(std::span<const std::string> names, const SpectraOf& spectraOf, const Control& control);

} // namespace sidelobe
