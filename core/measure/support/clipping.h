#pragma once

#include "core/measure/support/measuring.h"

namespace sidelobe {

/// Finds a channel's extremes on the side of frames jobs, and judges whether it is clipped.
class Extremes {
public:
    /// Has the job take the envelope of these samples too.
    static void request(FramesJob& job, SampleRange range);
    void add(const FramesJob& job, const FramesResult& result);

    void warnIfClipped(Measuring& measuring) const;

private:
    double magnitude_ = 0;
    int64_t firstSample_ = 0; ///< of the stretch that holds it
};

/// The same, in a pass of its own over the selection.
void warnIfClipped(Measuring& measuring);

} // namespace sidelobe
