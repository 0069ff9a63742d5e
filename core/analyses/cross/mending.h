#pragma once

#include "core/compute/control.h"
#include "core/compute/job_report.h"
#include "core/signal/recording.h"

namespace sidelobe {

/// What becomes of the missing samples in a selection: holes are bridged, and gaps part it.
struct Mending {
    /// Warns of what is missing, and throws if that is everything.
    Mending(const Channel& channel, SampleRange range, JobReport& report, const Control& control);

    SampleSource source;                ///< with the holes bridged
    std::vector<SampleRange> stretches; ///< between the gaps
};

/// The stretches of the input's time in which it has samples, and so has the output that much later.
std::vector<SampleRange> sharedStretches(const Mending& input, const Mending& output, int64_t delay);

} // namespace sidelobe
