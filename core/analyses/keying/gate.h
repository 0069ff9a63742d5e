#pragma once

#include "core/base/interval.h"
#include "core/dsp/timing/trace_loops.h"

#include <cmath>

namespace sidelobe {

/// Tells a signal from the noise, in the amplitudes of a trace.
struct Gate {
    double floor = 0;
    double opens = HUGE_VAL; ///< noise does not reach it
    double closes = HUGE_VAL;
    double contrast = 0; ///< of the strongest signals with the floor, in deviations of that
};

/// A part of a trace for which the gate is open, with the value before it and after it.
struct Lit {
    size_t first = 0;
    size_t end = 0;
    float peak = 0;
};

/// What is left out beside a far stronger signal, as its ringing or its tail. Both are in values.
struct Shadow {
    double reach = 0;
    double longest = 0;
};

void findLit(std::span<const float> amplitudes, const Gate& gate, Shadow shadow, std::vector<Lit>& lit);

/// The mean of the amplitudes above half of that mean, which a spike moves little.
double topOf(std::span<const float> amplitudes, const Lit& lit, const Gate& gate);

/// The indices between which a lit part is above the middle threshold. An end that is not seen is infinite.
void findOn(std::span<const float> amplitudes, const Lit& lit, Thresholds thresholds,
            std::vector<Transition>& spare, std::vector<Interval>& on);

/// In values.
inline constexpr double longestNull = 256;

/// Whether an envelope only dips between these indices, as where its phase reverses, and does not rest.
bool isNull(std::span<const float> amplitudes, Interval pause, double floor, double top);

} // namespace sidelobe
