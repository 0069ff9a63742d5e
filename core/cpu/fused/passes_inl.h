// The fused kernel's layers between vectors, a few in each pass, and in an order that suits the caches.

/// The layers that a pass can take with its vectors in registers.
constexpr int passBits = HWY_TARGET == HWY_AVX3 ? 3 : 2;
/// A block of this many vectors stays in L1.
constexpr int64_t nearLength = nearPoints / lanes;

/// Blocks that follow each other in one layer, which has 2^layer of them.
struct Blocks {
    int layer;
    int64_t first;
    int64_t count;

    Blocks parts(int bits) const { return {layer + bits, first << bits, count << bits}; }
};

/// Of the layers that are left, those that the next pass takes. One alone is not worth its loads and stores.
constexpr int passBitsFor(int left) {
    return left == passBits + 1 ? (left + 1) / 2 : std::min(left, passBits);
}

/// Each block has 2^Bits parts, `stride` numbers apart, of which this takes the first `length` vectors.
template <int Bits>
HWY_NOINLINE void passOf(const Plan& plan, const Blocks blocks, Real* data, int64_t stride, int64_t length) {
    constexpr int radix = 1 << Bits;
    const Real* const ofLanes = plan.laneTwiddles.data() + blocks.layer * pointsSize;
    const std::complex<Real>* const ofBlocks = plan.blockTwiddles.data();
    for (int64_t block = blocks.first; block < blocks.first + blocks.count; ++block, data += radix * stride) {
        const BlockTwiddles<Bits> twiddles(ofLanes, ofBlocks, block);
        for (Real* at = data; at != data + length * pointsSize; at += pointsSize) {
            Points points[radix];
#pragma GCC unroll 16
            for (int part = 0; part < radix; ++part)
                points[part] = loadPoints(at + part * stride);
            halve<radix>(points, twiddles);
#pragma GCC unroll 16
            for (int part = 0; part < radix; ++part)
                storePoints(points[part], at + part * stride);
        }
    }
}

template <int Bits = passBits>
HWY_INLINE void pass(int bits, const Plan& plan, Blocks blocks, Real* data, int64_t stride, int64_t length) {
    if (bits == Bits)
        passOf<Bits>(plan, blocks, data, stride, length);
    else if constexpr (Bits > 1)
        pass<Bits - 1>(bits, plan, blocks, data, stride, length);
}

/// Joins the powers of some vectors to those from a place on.
template <int Count>
HWY_INLINE void joinPowers(const Points* bins, const SegmentPowers<Real>& powers, int64_t place) {
    if (powers.sum != nullptr) {
#pragma GCC unroll 16
        for (int at = 0; at < Count; ++at) {
            Real* const sum = powers.sum + (place + at) * lanes;
            const Vector part = hn::MulAdd(bins[at].im, bins[at].im, hn::Load(tag, sum));
            hn::Store(hn::MulAdd(bins[at].re, bins[at].re, part), tag, sum);
        }
    }
    if (powers.max == nullptr && powers.min == nullptr)
        return;
#pragma GCC unroll 16
    for (int at = 0; at < Count; ++at) {
        const int64_t first = (place + at) * lanes;
        const Vector power = hn::MulAdd(bins[at].re, bins[at].re, hn::Mul(bins[at].im, bins[at].im));
        if (powers.max != nullptr)
            hn::Store(hn::Max(power, hn::Load(tag, powers.max + first)), tag, powers.max + first);
        if (powers.min != nullptr)
            hn::Store(hn::Min(power, hn::Load(tag, powers.min + first)), tag, powers.min + first);
    }
}

/// The last layers, whose bins are never stored.
HWY_NOINLINE void passIntoPowers(const Plan& plan, const Blocks blocks, const Real* data,
                                 const SegmentPowers<Real> powers) {
    constexpr int radix = 1 << passBits;
    const Real* const ofLanes = plan.laneTwiddles.data() + blocks.layer * pointsSize;
    const std::complex<Real>* const ofBlocks = plan.blockTwiddles.data();
    for (int64_t block = blocks.first; block < blocks.first + blocks.count; ++block) {
        Points points[radix];
#pragma GCC unroll 16
        for (Points& point : points) {
            point = loadPoints(data);
            data += pointsSize;
        }
        halve<radix>(points, BlockTwiddles<passBits>(ofLanes, ofBlocks, block));
        joinPowers<radix>(points, powers, block * radix);
    }
}

/// Takes one block of 2^bits vectors through all its layers, depth first until its parts are in L1.
void finishBlock(const Plan& plan, Blocks blocks, int bits, Real* data, const SegmentPowers<Real>* powers) {
    while (bits > passBits) {
        const int taken = passBitsFor(bits - passBits);
        const bool isNear = int64_t(1) << bits <= nearLength;
        bits -= taken;
        pass(taken, plan, blocks, data, pointsSize << bits, int64_t(1) << bits);
        blocks = blocks.parts(taken);
        if (isNear)
            continue;
        const int64_t step = std::max<int64_t>(nearLength >> bits, 1);
        for (int64_t part = 0; part < blocks.count; part += step)
            finishBlock(plan, {blocks.layer, blocks.first + part, step}, bits,
                        data + (part * pointsSize << bits), powers);
        return;
    }
    if (powers != nullptr)
        passIntoPowers(plan, blocks, data, *powers);
    else
        passOf<passBits>(plan, blocks, data, pointsSize, 1);
}

/// The layers between the rows, for the strip that starts at `data`.
void joinRows(const Plan& plan, Real* data) {
    const int64_t rowSize = plan.rowStride * pointsSize;
    Blocks blocks{0, 0, 1};
    for (int bits = std::countr_zero(uint64_t(plan.rows)); bits > 0;) {
        const int taken = passBitsFor(bits);
        bits -= taken;
        for (int64_t row = 0; row < int64_t(1) << bits; ++row)
            pass(taken, plan, blocks, data + row * rowSize, rowSize << bits, plan.stripLength);
        blocks = blocks.parts(taken);
    }
}

/// Makes the vectors of a strip of one row. `next` is the first place of those that follow.
HWY_INLINE Real firstPass(const Plan& plan, const ScaledFrame& frame, int64_t first, int64_t next,
                          Real* work) {
    const int64_t pointBytes = 2 * bytesOf(frame.samples.type);
    const Run run{frame.samples.data + first * pointBytes, plan.vectors * pointBytes, first, plan.stripLength,
                  next};
    return firstPassOfStored(plan, frame, run, work + plan.offsetOf(first));
}

/// The FFT of the frame's complex points. It leaves the bins in `work`, unless it has powers to join them to.
bool transformPoints(const Plan& plan, const ScaledFrame& frame, Real* work,
                     const SegmentPowers<Real>* powers) {
    Real sum = 0;
    for (int64_t strip = 0; strip < plan.rowLength; strip += plan.stripLength) {
        for (int64_t first = strip; first < plan.vectors; first += plan.rowLength) {
            const int64_t below = first + plan.rowLength;
            sum += firstPass(plan, frame, first,
                             below < plan.vectors ? below : (strip + plan.stripLength) & (plan.rowLength - 1),
                             work);
        }
        joinRows(plan, work + strip * pointsSize);
    }
    // Scaled samples cannot overflow.
    if (!std::isfinite(sum))
        return false;
    for (int64_t row = 0; row < plan.rows; ++row)
        finishBlock(plan, {std::countr_zero(uint64_t(plan.rows)), row, 1}, plan.rowBits,
                    work + plan.offsetOf(row * plan.rowLength), powers);
    return true;
}
