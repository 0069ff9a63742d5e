#pragma once

#include "core/analyses/cross/channel_pair.h"
#include "core/analyses/cross/mending.h"
#include "core/spectra/settings.h"

#include <array>
#include <complex>

namespace sidelobe {

/// A frame that starts and ends at rest, in the input's samples.
struct Transient {
    SampleRange samples;
    int64_t firstHit = 0;
    /// If the recording cuts it off before it is at rest: from where it decays freely, and can be continued.
    std::optional<int64_t> freeFrom;
};

/// The values of the input and the output before and after the selection.
struct Rest {
    std::array<std::complex<double>, 2> before;
    std::array<std::complex<double>, 2> after;

    bool isStep() const { return before != after; }
};

/// How two channels are cut into frames. It says nothing of how their products are computed.
struct CrossFrames {
    AnalysisSettings settings; ///< the size, the window and the overlap are those that are used
    /// False for the user's own frames, whose results are SciPy's.
    bool chosen = false;
    /// The output's frames start this many samples after the input's. The phase gets it back.
    int64_t delay = 0;
    /// If there are any, these are the frames. Each loses its baseline, and is filled up to the size.
    std::vector<Transient> transients;
    /// Whether the input of a transient counts only in its pulses.
    bool pulsesOnly = false;
    /// If set, the frames run over ends and gaps, so that what lies near them counts in full.
    std::optional<Rest> rest;
    /// For a trial with `rest`: the end comes this much sooner, and so does a gap that is at least as long.
    int64_t cutSooner = 0;
    /// Whether the frames run on past both ends of each stretch, over samples that are predicted.
    bool countsEnds = false;
    /// Why no frames can give the true response.
    std::vector<std::string> doubts;
    /// Of the input and the output, if the frames are chosen.
    std::array<std::shared_ptr<const Mending>, 2> mendings;
};

/// The pair with its holes bridged, for chosen frames.
inline ChannelPair mended(ChannelPair pair, const CrossFrames& frames) {
    pair.input.source = frames.mendings[0]->source;
    pair.output.source = frames.mendings[1]->source;
    return pair;
}

} // namespace sidelobe
