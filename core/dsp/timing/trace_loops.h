#pragma once

#include "core/compute/values.h"
#include "core/signal/encoding.h"

#include <array>
#include <complex>
#include <span>

namespace sidelobe {

using Floats = std::vector<float, UnsetAllocator<float>>;

/// A value at or beyond an outer one is settled in that state. The middle one times a change of state.
struct Thresholds {
    float low = 0;
    float middle = 0;
    float high = 0;
};

struct Transition {
    double at = 0; ///< an index, between two values
    bool rises = false;
};

/// The first and the last value that are settled. Both are -1 if none is.
struct Settled {
    int64_t first = -1;
    int64_t last = -1;
    bool firstIsHigh = false;
    bool lastIsHigh = false;
};

/// The values on the two sides of a level.
struct Parting {
    double lowMean = 0;
    double highMean = 0;
    double highShare = 0;
    double variance = 0; ///< of all

    /// The distance of the means over the deviation from them: 2.65 for Gaussian noise, and 4.1 for a sine.
    double separation() const;
    double varianceBetween() const;
};

/// The loops that go over every sample of a long recording, for the best instruction set that the CPU has.
/// "Pairs" are real and imaginary parts in turn. No output may overlap an input.
struct TraceLoops {
    /// (stored - zero) * gain, with a zero each for even and odd places. False if any is not finite.
    bool (*convert)(NumberType type, const std::byte* stored, std::array<double, 2> zeros, double gain,
                    std::span<float> out);
    /// Pair n is the sums of the values from n * stride on, times the two sets of taps. Their length is a
    /// multiple of 16.
    void (*filter)(const float* values, size_t stride, std::span<const float> real, const float* imaginary,
                   std::span<float> pairs);
    void (*magnitudes)(const float* pairs, std::span<float> out);
    /// Pair n is pair n + 1 times the conjugate of pair n.
    void (*products)(const float* pairs, std::span<float> out);
    /// Of each pair times `turn`, in cycles.
    void (*angles)(const float* pairs, std::complex<float> turn, std::span<float> out);
    /// The means of every two values, or of every two pairs.
    void (*halve)(const float* values, size_t parts, std::span<float> out);
    /// The means of `width` values or pairs from each on.
    void (*average)(const float* values, size_t parts, size_t width, std::span<float> out);
    /// These two give the count of the values if there is none.
    size_t (*firstAtLeast)(std::span<const float> values, size_t from, float level);
    size_t (*firstAtMost)(std::span<const float> values, size_t from, float level);
    std::array<float, 2> (*extremes)(std::span<const float> values);
    std::complex<float> (*sumOfPairs)(std::span<const float> pairs);
    Parting (*part)(std::span<const float> values, float level);
    /// The value in the middle and the slope of a line through differences of phase. They are weighted so
    /// that this is the least-squares fit of a parabola to the phase itself.
    std::array<double, 2> (*fitSweep)(std::span<const float> steps);
    /// Appends the changes of state.
    Settled (*transitions)(std::span<const float> values, Thresholds thresholds,
                           std::vector<Transition>& out);
};

const TraceLoops& traceLoops();

} // namespace sidelobe
