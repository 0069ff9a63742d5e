// The arithmetic of the fused kernel, in registers.

using Plan = FusedPlan<Real>;
using Tag = hn::ScalableTag<Real>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr int lanes = int(hn::MaxLanes(tag));
/// In 128 bits, beyond which the quick shuffles do not reach.
constexpr int blockLanes = 16 / sizeof(Real);
constexpr int laneBits = std::countr_zero(unsigned(lanes));

/// A complex number in each lane.
struct Points {
    Vector re;
    Vector im;
};

/// The numbers that they take in memory.
constexpr int64_t pointsSize = 2 * lanes;
/// So many complex points stay in L1.
constexpr int64_t nearPoints = 8192 / sizeof(Real);

/// Keeps GCC from loading a vector again for each of its uses.
template <class Loaded>
HWY_INLINE Loaded inRegister(Loaded vector) {
    asm("" : "+v"(vector.raw));
    return vector;
}

HWY_INLINE Points loadPoints(const Real* from) {
    return {inRegister(hn::Load(tag, from)), inRegister(hn::Load(tag, from + lanes))};
}

HWY_INLINE void storePoints(const Points& points, Real* to) {
    hn::Store(points.re, tag, to);
    hn::Store(points.im, tag, to + lanes);
}

HWY_INLINE Points inEveryLane(const std::complex<Real>& number) {
    return {hn::Set(tag, number.real()), hn::Set(tag, number.imag())};
}

HWY_INLINE Points times(const Points& a, const Points& b) {
    return {hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)), hn::MulAdd(a.im, b.re, hn::Mul(a.re, b.im))};
}

/// Makes a and b into a + w b and a - w b, where w is the twiddle, times -i if it is `Turned`.
template <bool Turned>
HWY_INLINE void butterfly(Points& a, Points& b, const Points& twiddle) {
    // Taking in b.re first frees its register for the sum.
    Points sum;
    if constexpr (Turned) {
        sum = {hn::MulAdd(twiddle.im, b.re, a.re), hn::NegMulAdd(twiddle.re, b.re, a.im)};
        sum = {hn::MulAdd(twiddle.re, b.im, sum.re), hn::MulAdd(twiddle.im, b.im, sum.im)};
    } else {
        sum = {hn::MulAdd(twiddle.re, b.re, a.re), hn::MulAdd(twiddle.im, b.re, a.im)};
        sum = {hn::NegMulAdd(twiddle.im, b.im, sum.re), hn::MulAdd(twiddle.re, b.im, sum.im)};
    }
    const Vector two = hn::Set(tag, Real(2));
    b = {hn::MulSub(two, a.re, sum.re), hn::MulSub(two, a.im, sum.im)};
    a = sum;
}

/// The same for a twiddle of 1.
template <bool Turned>
HWY_INLINE void butterfly(Points& a, Points& b) {
    const Points first = a;
    const Points second = b;
    if constexpr (Turned) {
        a = {hn::Add(first.re, second.im), hn::Sub(first.im, second.re)};
        b = {hn::Sub(first.re, second.im), hn::Add(first.im, second.re)};
    } else {
        a = {hn::Add(first.re, second.re), hn::Add(first.im, second.im)};
        b = {hn::Sub(first.re, second.re), hn::Sub(first.im, second.im)};
    }
}

/// Those of the first pass, which are the same in every lane.
struct FirstTwiddles {
    const std::complex<Real>* ofBlocks;

    template <int Layer, int Block>
    HWY_INLINE void apply(Points& a, Points& b) const {
        if constexpr (Block < 2)
            butterfly<Block == 1>(a, b);
        else
            butterfly<Block % 2 == 1>(a, b, inEveryLane(ofBlocks[Block - Block % 2]));
    }
};

/// Those of one block and of its parts in the next layers, `Bits` layers in all. An odd part's twiddle is -i
/// times that of the part before it.
template <int Bits>
class BlockTwiddles {
public:
    HWY_INLINE BlockTwiddles(const Real* ofLanes, const std::complex<Real>* ofBlocks, int64_t block) {
#pragma GCC unroll 4
        for (int layer = 0; layer < Bits; ++layer) {
#pragma GCC unroll 4
            for (int part = 0; part < 1 << layer; part += 2)
                twiddles_[((1 << layer) + part) / 2] = times(loadPoints(ofLanes + layer * pointsSize),
                                                             inEveryLane(ofBlocks[(block << layer) + part]));
        }
    }

    template <int Layer, int Block>
    HWY_INLINE void apply(Points& a, Points& b) const {
        butterfly<Block % 2 == 1>(a, b, twiddles_[((1 << Layer) + Block) / 2]);
    }

private:
    Points twiddles_[1 << (Bits - 1)];
};

/// Takes `Count` vectors through all the layers that lie between them.
template <int Count, int Layer = 0, int Block = 0, class Twiddles>
HWY_INLINE void halve(Points* points, const Twiddles& twiddles) {
    if constexpr (Count > 1) {
#pragma GCC unroll 8
        for (int at = 0; at < Count / 2; ++at)
            twiddles.template apply<Layer, Block>(points[at], points[at + Count / 2]);
        halve<Count / 2, Layer + 1, 2 * Block>(points, twiddles);
        halve<Count / 2, Layer + 1, 2 * Block + 1>(points + Count / 2, twiddles);
    }
}

/// The rounds of a transposition, from that between the rows that are `Step` apart.
template <int Step = 1>
HWY_INLINE void exchange(Vector* rows) {
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row) {
        if ((row & Step) != 0)
            continue;
        const Vector a = rows[row];
        const Vector b = rows[row + Step];
        if constexpr (Step >= lanes / blockLanes) {
            rows[row] = hn::InterleaveLower(tag, a, b);
            rows[row + Step] = hn::InterleaveUpper(tag, a, b);
        } else if constexpr (Step == 1) {
            rows[row] = hn::ConcatLowerLower(tag, b, a);
            rows[row + Step] = hn::ConcatUpperUpper(tag, b, a);
        } else {
            rows[row] = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(b), a);
            rows[row + Step] = hn::OddEvenBlocks(b, hn::SwapAdjacentBlocks(a));
        }
    }
    if constexpr (2 * Step < lanes)
        exchange<2 * Step>(rows);
}

/// Takes rows that are in the order of their reversed numbers, and stores column n at out + n * pointsSize.
HWY_INLINE void storeTransposed(Vector* rows, Real* out) {
    exchange(rows);
#pragma GCC unroll 16
    for (int row = 0; row < lanes; ++row)
        hn::Store(rows[row], tag, out + pointsSize * reversedBits(row, laneBits));
}
