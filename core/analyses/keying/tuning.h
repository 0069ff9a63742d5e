#pragma once

#include "core/analyses/keying/signal_band.h"
#include "core/analyses/timing/float_reader.h"

namespace sidelobe {

/// The samples in which keyed signals are sought: the selection, or the band of it that was asked for.
struct Tuning {
    Channel channel;
    SampleRange range;
    Scaling scaling;
    /// Whether they are an envelope or a logic signal already, and have no carrier.
    bool isTrace = false;
    SignalBand band;
    std::optional<Interval> givenHz;
    /// For a band that was asked for, how many samples its filter makes of an abrupt edge.
    double blur = 0;
    int threads = 1;

    /// For how many that rings.
    double ringing() const { return 24 * blur; }
    /// Whether the strongest signal stands so far out of all the noise that no filter is needed.
    bool isClear() const;
};

/// `from`, `to` and `signal`.
ParameterList tuningParameters();

/// Takes a pass over the selection. If that is clipped, these keys are in doubt. Unless it `needsCarrier`, it
/// finds out whether a real channel is a trace.
Tuning tune(Measuring& measuring, const std::vector<std::string>& levelKeys, bool needsCarrier,
            const Control& control);

/// Some of its samples, with the band and the level that the signals have there.
Tuning partOf(Measuring& measuring, Tuning whole, SampleRange range);

} // namespace sidelobe
