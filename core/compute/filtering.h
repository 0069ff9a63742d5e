#pragma once

// Where a `filter` step finds its samples. The CPU code and the GPU kernels both compile this file.

#include "core/signal/encoding.h"

#include <cmath>

namespace sidelobe {

/// Past its ends a channel goes on as its mirror image, so that an offset makes no step there.
SIDELOBE_SHARED int64_t mirrored(int64_t index, int64_t count) {
    if (index >= 0 && index < count)
        return index;
    const int64_t folded = (index < 0 ? -1 - index : index) % (2 * count);
    return folded < count ? folded : 2 * count - 1 - folded;
}

/// How a convolution is cut into FFTs, by overlap-save. Blocks are counted from sample 0, so a sample's
/// rounding does not depend on the range that was asked for.
struct FilterBlocks {
    int64_t size = 0; ///< of the FFT
    int64_t taps = 0;
    int64_t delay = 0;
    int64_t down = 1;
    int64_t outputs = 0; ///< of one block
    int32_t lanes = 1;   ///< blocks in one FFT: two real ones ride as I and Q

    SIDELOBE_SHARED int64_t firstInput(int64_t block) const {
        return block * outputs * down + delay - (taps - 1);
    }
    /// Where a block's output lies after the inverse FFT.
    SIDELOBE_SHARED int64_t place(int64_t output) const { return taps - 1 + output * down; }
};

/// What is taken from a block's samples before they are rounded for its FFT, so that a small signal on a
/// large offset keeps its digits: the median of its first, middle and last sample.
SIDELOBE_SHARED double blockOffset(double first, double middle, double last) {
    const double median = fmax(fmin(first, middle), fmin(fmax(first, middle), last));
    return fabs(median) < HUGE_VAL ? median : 0;
}

/// Undoes a block's scale. A silent block has the greatest exponent, and must not gain its partner's
/// rounding.
SIDELOBE_SHARED double unscaleFactor(int exponent) {
    return exponent == blockExponent(0, false) ? 0 : ldexp(1.0, -exponent);
}

/// Output m lies at m * down / up of the input. A row of `width` taps is stored for each of `phases` + 1
/// even steps from one input sample to the next, and rows are interpolated linearly.
struct Polyphase {
    int64_t up = 1; ///< this and `down` are below 2^31
    int64_t down = 1;
    int32_t phases = 1;
    int32_t width = 2; ///< even

    struct Place {
        int64_t firstInput = 0;
        int64_t row = 0;
        double fraction = 0;
    };

    SIDELOBE_SHARED Place place(int64_t output) const {
        const int64_t rest = output % up * down;
        const int64_t phase = rest % up * phases;
        return {output / up * down + rest / up - (width / 2 - 1), phase / up,
                double(phase % up) / double(up)};
    }
};

} // namespace sidelobe
