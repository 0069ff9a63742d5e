#pragma once

#include "core/analyses/measuring.h"

namespace sidelobe {

/// Finds a channel's extremes on the side of frames jobs, and judges whether it is clipped.
class Extremes {
public:
    /// Has the job take the envelope of these samples too.
    static void request(FramesJob& job, SampleRange range);
    void add(const FramesJob& job, const FramesResult& result);

    /// Raises the doubt if the channel is clipped, or one that it was derived from.
    void checkClipping(Measuring& measuring) const;

private:
    /// The greatest of I, -I, Q or -Q.
    struct Top {
        double value = -HUGE_VAL;
        std::vector<SampleRange> places; ///< some stretches that hold it, and another value too
    };

    bool areCut(const SampleSource& source, std::optional<double> limit, const Control& control) const;
    static bool hasClippedInput(Measuring& measuring, const SampleSource& derived);

    SampleRange range_;
    std::array<Top, 4> tops_;
};

/// The same, in a pass of its own over the selection.
void checkClipping(Measuring& measuring);

/// That, and a search for missing samples.
void checkSamples(Measuring& measuring);

/// Does that for one more channel of the call's scope, over the time of `joint`, which gets the doubts.
void checkSamplesOf(const Call& call, size_t index, Measuring& joint);

} // namespace sidelobe
