#pragma once

#include "core/compute/control.h"
#include "core/compute/report.h"
#include "core/signal/recording.h"

#include <complex>

namespace sidelobe {

/// What becomes of the missing samples in a selection: holes are bridged, and gaps part it.
class Mending {
public:
    /// Warns of what is missing, and throws if that is everything.
    Mending(const Channel& channel, SampleRange range, Report& report, const Control& control);

    std::vector<SampleRange> stretches; ///< between the gaps

    bool hasHoles(SampleRange range) const { return !bridgedIn(range).empty(); }
    /// For values that were read from sample `first` on.
    void fillHoles(int64_t first, std::span<double> values) const;

private:
    struct Bridged {
        int64_t sample = 0;
        std::complex<double> value;
    };

    std::span<const Bridged> bridgedIn(SampleRange range) const;

    int parts_;
    std::vector<Bridged> bridged_;
};

/// The stretches of the input's time in which it has samples, and so has the output that much later.
std::vector<SampleRange> sharedStretches(const Mending& input, const Mending& output, int64_t delay);

} // namespace sidelobe
