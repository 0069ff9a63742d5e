#pragma once

// How powers become cells. The CPU code and the GPU kernels both compile this file.

#include "core/compute/pool.h"
#include "core/signal/encoding.h"

#include <cmath>

namespace sidelobe {

/// The bins of a job's FFT, and the factors of their powers.
struct BinScale {
    int64_t size = 0;
    int32_t complex = 0;
    double inner = 1;
    double edge = 1;
};

/// Where the FFT leaves the bin that is `ascending` from the lowest frequency.
SIDELOBE_SHARED int64_t fftBin(int64_t ascending, const BinScale& bins) {
    if (bins.complex == 0)
        return ascending;
    const int64_t negatives = bins.size / 2;
    return ascending < negatives ? ascending + bins.size - negatives : ascending - negatives;
}

SIDELOBE_SHARED double binFactor(int64_t ascending, const BinScale& bins) {
    const bool hasNoMirrorImage = bins.complex == 0 && (ascending == 0 || 2 * ascending == bins.size);
    return hasNoMirrorImage ? bins.edge : bins.inner;
}

/// The scaled power of a bin, from powers in the FFT's order.
template <class Real>
SIDELOBE_SHARED double binPower(const Real* powers, int64_t ascending, const BinScale& bins) {
    return double(powers[fftBin(ascending, bins)]) * binFactor(ascending, bins);
}

/// Peaks are taken over pieces of this many samples, of which every frame holds a whole one.
SIDELOBE_SHARED int64_t peakPieceSamples(int64_t frameSize) {
    return frameSize >= 2048 ? 1024 : (frameSize + 1) / 2;
}

/// Whether a piece is so far below its segment's peak, as beside an overload marker of 9.9e37, that the
/// frames need scales of their own.
SIDELOBE_SHARED bool isDwarfed(double piecePeak, double peak) {
    return piecePeak < peak * 0x1p-50;
}

/// What undoes a block's scale, and applies the gain, in a power.
SIDELOBE_SHARED double blockPowerScale(int exponent, double gain) {
    const double root = ldexp(gain, -exponent);
    return root * root;
}

/// The value of a cell that nothing has joined yet.
SIDELOBE_SHARED double emptyCell(Pool pool) {
    return pool == Pool::Min ? HUGE_VAL : 0.0;
}

/// Cells of a mean hold sums until finishCell().
SIDELOBE_SHARED double join(Pool pool, double cell, double value) {
    if (pool == Pool::Max)
        return value > cell ? value : cell;
    if (pool == Pool::Min)
        return value < cell ? value : cell;
    return cell + value;
}

/// Kahan's sum. The powers of a steady signal all round the same way, so a plain sum of thousands would drift
/// past the limit of double precision.
SIDELOBE_SHARED void addWithCarry(double& sum, double& carry, double value) {
    const double added = value - carry;
    const double total = sum + added;
    carry = total < HUGE_VAL ? (total - sum) - added : 0;
    sum = total;
}

/// Only the sum of samples that fill a double can drift.
template <class Stored>
SIDELOBE_SHARED void addToMean(double& sum, double& carry, double sample) {
    if constexpr (sizeof(Stored) == sizeof(double))
        addWithCarry(sum, carry, sample);
    else
        sum += sample;
}

template <class Real>
SIDELOBE_SHARED double joinBins(Pool pool, const Real* powers, int64_t first, int64_t end,
                                const BinScale& bins) {
    double cell = binPower(powers, first, bins);
    for (int64_t bin = first + 1; bin < end; ++bin)
        cell = join(pool, cell, binPower(powers, bin, bins));
    return cell;
}

SIDELOBE_SHARED double finishCell(Pool pool, double cell, double frames, int64_t bins) {
    if (frames == 0)
        return NAN;
    return pool == Pool::Mean ? cell / (frames * double(bins)) : cell;
}

/// Finds a power's level in a histogram. A float's logarithm is exact enough for that, and much quicker.
struct LevelFinder {
    float perOctave = 0;
    float offset = 0;
    int32_t count = 0;

    SIDELOBE_SHARED int32_t operator()(double power) const {
        int octaves = 0;
        const auto rest = float(frexp(power, &octaves));
        const float level = (log2f(rest) + float(octaves)) * perOctave + offset;
        if (level >= float(count))
            return count - 1;
        return level > 0 ? int32_t(level) : 0;
    }
};

inline LevelFinder levelFinder(double lowDb, double highDb, int32_t count) {
    const double perDb = count / (highDb - lowDb);
    return {float(10 * std::log10(2.0) * perDb), float(-lowDb * perDb), count};
}

} // namespace sidelobe
