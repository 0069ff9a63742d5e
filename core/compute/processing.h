#pragma once

// What a processor does with one sample, and where its runs start. The CPU code and the GPU kernels both
// compile this file.

#include "core/signal/encoding.h"

#include <cmath>

namespace sidelobe {

/// What drives a processor's sections, and how its result follows from theirs.
enum class Process : int32_t {
    Filter, ///< a stable recursive filter
    Sum,    ///< the sum of the samples before each
    Unwrap, ///< an angle in radians, with the whole turns that keep it from jumping
    Peak,   ///< a detector: the greatest sample so far, which fades towards 0
    Latch   ///< a slicer: the last sample that was not 0
};

/// A state is what an earlier one has become, joined with what the samples since then leave from rest. Work
/// that has such a rule can be cut into runs, so a new kind of processor starts here.
template <class Real>
SIDELOBE_SHARED Real joinedStates(Process kind, Real carried, Real added) {
    if (kind == Process::Peak)
        return carried > added ? carried : added;
    return kind == Process::Latch && added != 0 ? added : carried + added;
}

SIDELOBE_SHARED bool isLinear(Process kind) {
    return kind != Process::Peak && kind != Process::Latch;
}

/// A recursion of second order. Its poles are `pole` ± sqrt(`spread`): unlike a biquad's coefficients, these
/// two keep their digits when the poles lie close to 1.
struct Section {
    double pole = 0;
    double spread = 0;
    double link = 0; ///< 1, or 0 if the second state is unused
    double direct = 0;
    double taps[2] = {};
    /// The states that a steady input of 1 to the first section leaves. States are kept as their distance
    /// from those of the last sample, so that an offset costs no digits.
    double steady[2] = {};

    /// Takes one input, and the `change` of the processor's own since the last. Returns the output.
    template <class Real>
    SIDELOBE_SHARED Real advance(Real& first, Real& second, Real input, Real change,
                                 Process kind = Process::Filter) const {
        if (!isLinear(kind))
            return first = joinedStates(kind, pole * first, input);
        const Real output = direct * input + (taps[0] * first + taps[1] * second);
        const Real next = pole * first + (spread * second + (input - steady[0] * change));
        second = pole * second + (link * first - steady[1] * change);
        first = next;
        return output;
    }
};

/// The numbers of a processor that are not in its sections. All but a filter have one section and the
/// doubts'.
struct ProcessRule {
    Process kind = Process::Filter;
    double steadyGain = 0; ///< of a filter
    /// A last section, apart from the others, adds up these doubts and lets them fade. For a filter that sum
    /// bounds what the missing samples could have changed, and otherwise it counts them.
    double doubtOfMissing = 1;
    double doubtOfBreak = 0;
    double mostDoubt = HUGE_VAL; ///< above this, a result is missing
};

/// The last sample is held through a gap of up to this many. A longer one is a break, over which the signal
/// is taken not to have changed. So what a sample does never rests on samples far before it.
inline constexpr int longestHold = 1024;

/// One sample, as a processor takes it.
struct Drive {
    double input = 0;
    double change = 0;
    double doubt = 0;
};

SIDELOBE_SHARED double inputOf(Process kind, double sample, double change) {
    return kind == Process::Filter   ? change
           : kind == Process::Unwrap ? -rint(change / 6.283185307179586)
                                     : sample;
}

/// The last finite sample. Before the first, all are 0.
struct Hold {
    double last = 0;
    int32_t missed = 0;

    SIDELOBE_SHARED Drive take(const ProcessRule& rule, double sample) {
        if (!(fabs(sample) < HUGE_VAL)) {
            missed += missed <= longestHold ? 1 : 0;
            return {0, 0, rule.doubtOfMissing};
        }
        const bool broken = missed > longestHold;
        const double change = broken ? 0 : sample - last;
        last = sample;
        missed = 0;
        return {inputOf(rule.kind, sample, change), change, broken ? rule.doubtOfBreak : 0};
    }
};

/// As it stands before sample `index`.
template <class SampleAt>
SIDELOBE_SHARED Hold holdBefore(int64_t index, const SampleAt& sampleAt) {
    Hold hold;
    for (; hold.missed <= longestHold && hold.missed < index; ++hold.missed)
        if (const double sample = sampleAt(index - 1 - hold.missed); fabs(sample) < HUGE_VAL)
            return {sample, hold.missed};
    return hold;
}

/// `output` is that of the last section, and `doubt` that of the doubts'.
SIDELOBE_SHARED double resultOf(const ProcessRule& rule, double sample, double change, double output,
                                double doubt) {
    const double added = rule.kind == Process::Filter   ? rule.steadyGain * (sample - change)
                         : rule.kind == Process::Unwrap ? sample
                                                        : 0;
    return fabs(sample) < HUGE_VAL && doubt <= rule.mostDoubt ? output + added : NAN;
}

/// A processor takes its samples in tiles of this many, counted from sample 0.
inline constexpr int processTile = 2048;

/// A channel is cut into cells, each of which is computed by a run of its own. So threads share the work, and
/// a sample's rounding does not depend on the range that was asked for. A run starts at its cell from a
/// stored state, or `warmUp` samples before it from rest, by when the filter has forgotten how it started.
struct Cells {
    int64_t samples = processTile; ///< this and the warm-up, which is shorter, are whole tiles
    int64_t warmUp = 0;

    SIDELOBE_SHARED int64_t runStart(int64_t cell) const { return cell == 0 ? 0 : cell * samples - warmUp; }
    SIDELOBE_SHARED int64_t end(int64_t cell) const { return (cell + 1) * samples; }
    /// The last whose run takes that sample. The first is the one that holds it.
    SIDELOBE_SHARED int64_t lastRunAt(int64_t sample) const { return (sample + warmUp) / samples; }
};

} // namespace sidelobe
