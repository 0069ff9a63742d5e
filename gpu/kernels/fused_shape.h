#pragma once

// How the fused kernels lay out an FFT. The host makes their tables and launches from the same rules.

#include "core/signal/encoding.h"

namespace sidelobe::gpu {

/// The FFTs that in single precision stay within the 48 KiB of shared memory that every card gives a block.
#define SIDELOBE_FUSED_SIZES(F) F(128) F(256) F(512) F(1024) F(2048) F(4096)
/// Those that need more, and serve only jobs in single precision with one kind of pool.
#define SIDELOBE_WIDE_SIZES(F) F(8192) F(16384)

inline constexpr int largestNarrowSize = 4096;
inline constexpr int largestWideSize = 16384;

/// Twiddle number `entry` of a DFT that is shifted by `shift` bins turns back by this part of a circle.
template <class Real>
SIDELOBE_SHARED Real shiftedTurns(Real shift, int entry) {
    int quarter = 1;
    while (2 * quarter <= entry)
        quarter *= 2;
    return entry == 0 ? shift / 2 : (shift + Real(entry - quarter)) / Real(4 * quarter);
}

/// The size is K P R. Each thread holds P points, and R threads share each of the K rows of a tile in shared
/// memory. K is P, or 1 for the smallest sizes.
struct FusedShape {
    int size = 0;

    SIDELOBE_SHARED constexpr int points() const { return size > largestNarrowSize ? 32 : 16; }
    SIDELOBE_SHARED constexpr int threads() const { return size / points(); }
    SIDELOBE_SHARED constexpr int rows() const { return threads() > points() ? points() : 1; }
    SIDELOBE_SHARED constexpr int radix() const { return threads() / rows(); }
    /// Small FFTs share a warp, each with a segment and a tile of its own.
    SIDELOBE_SHARED constexpr int groups() const { return threads() < 32 ? 32 / threads() : 1; }
    /// Padded so that no step meets a bank conflict.
    SIDELOBE_SHARED constexpr int rowPitch() const { return points() * (radix() + 1) + radix() % 16; }
    SIDELOBE_SHARED constexpr int tilePoints() const { return rows() * rowPitch() + 16; }
    SIDELOBE_SHARED constexpr size_t sharedBytes(size_t realBytes) const {
        return 2 * realBytes * groups() * tilePoints();
    }

    /// In the end, a thread's point `index` holds this bin of its row.
    SIDELOBE_SHARED constexpr int placeInRow(int thread, int index) const {
        return thread % radix() + index / radix() * radix() + points() * (index % radix());
    }
    SIDELOBE_SHARED constexpr int binOf(int thread, int index) const {
        return thread / radix() + rows() * placeInRow(thread, index);
    }
    /// The indices of the points that hold the lower half of the bins.
    SIDELOBE_SHARED constexpr int lowIndex(int nth) const {
        return nth / (radix() / 2) * radix() + nth % (radix() / 2);
    }

    // The table holds P numbers for each thread's last step, for each row's middle step, and for each
    // thread's turns of a real frame.
    SIDELOBE_SHARED constexpr int middleTwiddles() const { return size; }
    SIDELOBE_SHARED constexpr int realTurns() const { return size + rows() * points(); }
};

inline constexpr int columnThreads = 256;

} // namespace sidelobe::gpu
