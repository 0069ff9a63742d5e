#pragma once

#include "core/analyses/keying/probe.h"
#include "core/dsp/timing/symbol_clock.h"

namespace sidelobe {

/// How traces are cut into runs.
struct Slicing {
    bool isFsk = false;
    Smoothing smoothing;
    Gate gate;
    double period = 0;     ///< of the usual symbol, in samples; 0 while it is not known
    double leastShift = 0; ///< the angle by which two tones must differ

    /// No symbol is shorter than the filters and the smoothing can show.
    ClockSearch clockSearch(const Demodulator& demodulator) const;
};

/// A time for which a keyed signal is on, or on one tone.
struct KeyedRun {
    enum class State : uint8_t {
        Zero,
        One,
        Either, ///< a tone with no other near it
        Gap     ///< no run, but the end of what was recorded
    };

    Interval times;
    State state = State::One;
    /// Whether a gap or an end of the selection cuts it.
    bool isCutBefore = false;
    bool isCutAfter = false;
    bool followsNull = false; ///< whether the carrier only dipped since the run before
    float amplitude = 0;      ///< the mean top, for as long as the gate is open
    float angle = 0;
    /// The amplitude or, for FSK, the angle in its middle, which its edges do not draw down.
    float middle = 0;
    float threshold = 0;  ///< an amplitude or, for FSK, an angle
    float separation = 0; ///< of the two tones
    float offShare = 0;   ///< of the time for which the gate is open, in which the amplitude is below half
};

/// One thread's buffers for finding runs. Each time that the gate is open has a threshold of its own.
class RunFinder {
public:
    /// Both must outlive it.
    RunFinder(const Demodulator& demodulator, const Slicing& slicing)
        : demodulator_(demodulator), slicing_(slicing) {}

    /// Appends what lies within `kept` of the runs of a trace.
    void find(const KeyedTrace& trace, Interval kept, std::vector<KeyedRun>& runs);

private:
    double fadedEnd(const KeyedTrace& trace, const Lit& lit, double index, int outwards) const;
    void addTones(const KeyedTrace& trace, KeyedRun whole, Interval indices);

    const Demodulator& demodulator_;
    const Slicing& slicing_;
    std::vector<Lit> lit_;
    std::vector<Interval> on_;
    std::vector<Transition> transitions_;
    std::vector<KeyedRun> found_;
    Floats angles_;
};

} // namespace sidelobe
